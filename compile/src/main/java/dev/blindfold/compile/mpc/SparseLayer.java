package dev.blindfold.compile.mpc;

import dev.blindfold.core.mpc.Operation;
import java.util.stream.IntStream;

/** Writes an {@link Operation.Sparse} an output at a time. */
final class SparseLayer {
  private final IntStream.Builder terms = IntStream.builder();
  private final IntStream.Builder sources = IntStream.builder();
  private final IntStream.Builder weights = IntStream.builder();
  private final IntStream.Builder biases = IntStream.builder();
  private int pending;
  private int outputs;

  /** Adds a term to the next output. */
  SparseLayer plus(int source, int weight) {
    if (weight != 0) {
      sources.add(source);
      weights.add(weight);
      pending++;
    }
    return this;
  }

  /** Ends that output, and gives its number. */
  int output(int bias) {
    terms.add(pending);
    biases.add(bias);
    pending = 0;
    return outputs++;
  }

  Operation.Sparse of(int input) {
    return new Operation.Sparse(
        input,
        terms.build().toArray(),
        sources.build().toArray(),
        weights.build().toArray(),
        biases.build().toArray());
  }
}
