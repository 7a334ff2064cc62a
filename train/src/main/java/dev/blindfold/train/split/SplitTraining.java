package dev.blindfold.train.split;

import dev.blindfold.train.net.Parameters;
import dev.blindfold.train.scheme.Objective;
import dev.blindfold.train.scheme.Preset;
import dev.blindfold.train.scheme.SchemeTraining;
import dev.blindfold.train.scheme.Settings;
import dev.blindfold.train.scheme.Task;
import java.util.Map;

/** A network that is cut, with noise at the cut. */
public final class SplitTraining implements SchemeTraining {
  @Override
  public boolean takesTables() {
    return false;
  }

  @Override
  public boolean takesRawBytes() {
    return false;
  }

  @Override
  public Objective objective(
      Preset preset, Map<String, String> given, Task task, Parameters parameters, long seed) {
    return new SplitObjective(
        Settings.override(SplitSettings.of(preset, task), given), task, parameters);
  }
}
