package dev.blindfold.runtime.mpc;

import dev.blindfold.core.mpc.Gate;

/** Sees what one role sees, for the audit. Arrays are used again after each call. */
public interface Witness {
  Witness NONE = new Witness() {};

  /** Its share of a batch of inputs, in the upper 16 bits. */
  default void input(int[] share) {}

  /** The start of a gate, whose values are each input's in turn. */
  default void gate(Gate gate) {}

  /**
   * A word for each of the gate's values: its own mask, one that it received, or one that was
   * opened.
   */
  default void words(int[] words) {}

  /**
   * Likewise a bit for each. With w for a 32nd of their number, rounded up, value i has bit i / w
   * of element i mod w.
   */
  default void row(int[] row) {}

  /** Its share of the answers. */
  default void output(int[] share) {}
}
