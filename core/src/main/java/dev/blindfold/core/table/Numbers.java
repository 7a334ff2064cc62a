package dev.blindfold.core.table;

import dev.blindfold.core.Input;

/**
 * A record or a signal without names: a number for each of a model's columns, in the order in which
 * its training file or its graph has them, and NaN for an empty cell.
 */
public record Numbers(float[] values) implements Input {

  /** How many there are, never the contents. */
  @Override
  public String toString() {
    return "an array of " + values.length + " numbers";
  }
}
