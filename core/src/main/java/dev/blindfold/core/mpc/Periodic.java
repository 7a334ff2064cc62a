package dev.blindfold.core.mpc;

import dev.blindfold.core.BadInputException;

/**
 * A number for each element of a value: each of {@code values} for a {@code run} of elements, over
 * and over.
 */
public record Periodic(int run, int[] values) {
  public Periodic {
    BadInputException.requireSound(run > 0 && values.length > 0, "a step has no numbers");
  }

  boolean divides(int size) {
    return size % ((long) run * values.length) == 0;
  }
}
