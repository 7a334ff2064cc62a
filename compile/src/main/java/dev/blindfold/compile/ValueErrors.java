package dev.blindfold.compile;

import java.util.HashMap;
import java.util.Map;

/** How far a private model's values are from its original's, beside how much those vary. */
final class ValueErrors {
  /** Up to this many are quantities, each in a unit of its own; more are one vector. */
  private static final int MAX_QUANTITIES = 16;

  /** Values that hardly vary on the inputs tried are taken to vary by this share of their size. */
  private static final double LEAST_SPREAD = 0.1;

  private static final class Sums {
    long count;
    double values;
    double squares;
    double errors;

    double relativeError() {
      double variance = squares / count - Math.pow(values / count, 2);
      double least = LEAST_SPREAD * LEAST_SPREAD * squares / count + 1e-30;
      return Math.sqrt(errors / count / Math.max(variance, least));
    }
  }

  private final Map<Integer, Sums> quantities = new HashMap<>();
  private final boolean oneVector;

  ValueErrors(boolean oneVector) {
    this.oneVector = oneVector;
  }

  void add(float[] actual, float[] original) {
    for (int i = 0; i < original.length; i++) {
      int quantity = oneVector || original.length > MAX_QUANTITIES ? 0 : i;
      Sums sums = quantities.computeIfAbsent(quantity, _ -> new Sums());
      sums.count++;
      sums.values += original[i];
      sums.squares += (double) original[i] * original[i];
      sums.errors += Math.pow(actual[i] - original[i], 2);
    }
  }

  /** The root mean square error over the standard deviation, for the worst quantity. */
  double relative() {
    return quantities.values().stream().mapToDouble(Sums::relativeError).max().orElse(0);
  }
}
