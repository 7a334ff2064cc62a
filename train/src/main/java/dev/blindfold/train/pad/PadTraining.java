package dev.blindfold.train.pad;

import dev.blindfold.compile.pad.Placement;
import dev.blindfold.train.net.Layer;
import dev.blindfold.train.net.Network;
import dev.blindfold.train.net.Parameters;
import dev.blindfold.train.scheme.Objective;
import dev.blindfold.train.scheme.PlainObjective;
import dev.blindfold.train.scheme.Preset;
import dev.blindfold.train.scheme.SchemeTraining;
import dev.blindfold.train.scheme.Settings;
import dev.blindfold.train.scheme.Task;
import java.util.Map;

/** An ordinary network, which the compiler makes private. */
public final class PadTraining implements SchemeTraining {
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
    PadSettings settings = Settings.override(PadSettings.of(preset, task), given);
    Layer layers = settings.architecture().describe(settings.width(), task.classes());
    return new PlainObjective(
        settings,
        settings.recipe(),
        new Network(layers, task.input().shape(), parameters),
        _ -> new Placement(settings.offload(), null),
        task);
  }
}
