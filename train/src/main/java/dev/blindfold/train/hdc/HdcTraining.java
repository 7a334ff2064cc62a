package dev.blindfold.train.hdc;

import dev.blindfold.train.net.Parameters;
import dev.blindfold.train.scheme.Objective;
import dev.blindfold.train.scheme.Preset;
import dev.blindfold.train.scheme.SchemeTraining;
import dev.blindfold.train.scheme.Settings;
import dev.blindfold.train.scheme.Task;
import java.util.Map;

/** Class vectors for each item memory. */
public final class HdcTraining implements SchemeTraining {
  @Override
  public boolean takesTables() {
    return true;
  }

  @Override
  public boolean takesRawBytes() {
    return true;
  }

  @Override
  public Objective objective(
      Preset preset, Map<String, String> given, Task task, Parameters parameters, long seed) {
    return new HdcObjective(
        Settings.override(HdcSettings.of(preset, task), given), task, parameters, seed);
  }
}
