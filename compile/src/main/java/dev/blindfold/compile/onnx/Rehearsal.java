package dev.blindfold.compile.onnx;

import dev.blindfold.core.TensorData;

/**
 * Somewhere safe to try a user's graph, such as another process, before ONNX Runtime gets it in
 * this one. The checks that need no runtime know only the common ways to crash it.
 */
@FunctionalInterface
public interface Rehearsal {
  /** For graphs that are trusted. */
  Rehearsal NONE = (_, _) -> {};

  /** Throws if loading the graph, or running it on this one input, would crash or never end. */
  void require(byte[] onnx, TensorData input);
}
