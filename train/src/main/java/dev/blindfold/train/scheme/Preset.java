package dev.blindfold.train.scheme;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** A starting point for a scheme's settings. */
public enum Preset {
  /** The best recipe that we know for a laptop. */
  FAST,
  /** The layer sizes and schedule of the scheme's paper. */
  PAPER;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
