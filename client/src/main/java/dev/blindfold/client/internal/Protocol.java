package dev.blindfold.client.internal;

/** A scheme's half of a query, on the device. Implementations are thread-safe. */
public interface Protocol {
  /** The most inputs that one call may take. */
  int maxBatch();

  /** The network's own output, for each preprocessed input. */
  float[][] classify(float[][] inputs);
}
