package dev.blindfold.core;

import java.util.Locale;

/** What does the arithmetic. */
public enum Processor {
  CPU,
  /** An NVIDIA GPU, in a build with the Maven profile {@code cuda}. */
  CUDA;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  /**
   * Returns the error for a {@code library} that needs {@code dependencies} to use this processor.
   */
  public BlindfoldException unavailable(String library, String dependencies) {
    return new BlindfoldException(
        library
            + " cannot use "
            + this
            + ": it needs a build with mvn -Pcuda, an NVIDIA GPU, and "
            + dependencies
            + " on the library path");
  }
}
