package dev.blindfold.audit.truth;

import java.util.List;

/** A device's real code, run in front of the parties that watch it. It serves one thread. */
public interface Device extends AutoCloseable {
  /** Whom it must hide the input from, and then any controls. They all watch every query. */
  List<Observer> observers();

  /** The most inputs that one query may take. */
  int maxBatch();

  /**
   * Sends preprocessed inputs as one query, and gives each one's scores, which no attacker sees.
   */
  float[][] query(float[][] inputs);

  @Override
  default void close() {}
}
