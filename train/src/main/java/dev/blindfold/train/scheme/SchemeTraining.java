package dev.blindfold.train.scheme;

import dev.blindfold.train.net.Parameters;
import java.util.Map;

/** How one scheme is trained. */
public interface SchemeTraining {
  /** Whether it takes records as well as images. */
  boolean takesTables();

  /**
   * Whether it works on an input's bytes, and needs their mean, in place of standardised values.
   */
  boolean takesRawBytes();

  /** What to train, with the preset's settings replaced by those that are given. */
  Objective objective(
      Preset preset, Map<String, String> settings, Task task, Parameters parameters, long seed);
}
