package dev.blindfold.train.mpc;

import dev.blindfold.compile.mpc.Sharing;
import dev.blindfold.core.BadInputException;
import dev.blindfold.train.loop.Recipe;
import dev.blindfold.train.net.Layer;
import dev.blindfold.train.net.Network;
import dev.blindfold.train.net.Parameters;
import dev.blindfold.train.pad.PadSettings;
import dev.blindfold.train.scheme.Objective;
import dev.blindfold.train.scheme.PlainObjective;
import dev.blindfold.train.scheme.Preset;
import dev.blindfold.train.scheme.SchemeTraining;
import dev.blindfold.train.scheme.Settings;
import dev.blindfold.train.scheme.Task;
import java.util.Map;

/** The networks and recipes of {@code pad}, with every layer on the servers. */
public final class MpcTraining implements SchemeTraining {
  /** As in {@link PadSettings}. */
  public record MpcSettings(Recipe recipe, PadSettings.Architecture architecture, int width) {
    public MpcSettings {
      BadInputException.requireRange("width", width, 1, 128);
    }
  }

  @Override
  public boolean takesTables() {
    return true;
  }

  @Override
  public boolean takesRawBytes() {
    return false;
  }

  @Override
  public Objective objective(
      Preset preset, Map<String, String> given, Task task, Parameters parameters, long seed) {
    PadSettings usual = PadSettings.of(preset, task);
    MpcSettings settings =
        Settings.override(
            new MpcSettings(usual.recipe(), usual.architecture(), usual.width()), given);
    Layer layers = settings.architecture().describe(settings.width(), task.classes());
    return new PlainObjective(
        settings,
        settings.recipe(),
        new Network(layers, task.input().shape(), parameters),
        Sharing::new,
        task);
  }
}
