package dev.blindfold.core;

/**
 * Runs a model's server graphs. It is the only way that anything leaves the device, so a backend
 * that records its calls sees exactly what a server sees.
 */
@FunctionalInterface
public interface Backend {
  /** Runs the named graph on a batch. */
  TensorData run(String graph, TensorData input);

  /**
   * As {@link #run}, for a caller that uses its memory again: it may change the input afterwards,
   * and the reply may lie in {@code space}. The reply's bytes are in an array.
   */
  default TensorData runIn(byte[] space, String graph, TensorData input) {
    TensorData reply = run(graph, input.copy());
    return reply.bytes().hasArray() ? reply : reply.copy();
  }
}
