package dev.blindfold.compile.mpc;

import java.util.stream.IntStream;

/**
 * A value that the program computes.
 *
 * @param unit what one integer stands for
 * @param low a proven bound on the integers, whatever the input; likewise {@code high}
 */
record Shares(int number, int size, Profile unit, Profile low, Profile high) {
  /** The most integers that lie between the bounds and zero. */
  double span() {
    return IntStream.range(0, size)
        .mapToDouble(i -> Math.max(0, high.at(i)) - Math.min(0, low.at(i)))
        .max()
        .orElseThrow();
  }

  /** Enough for its span. */
  int bits() {
    return Math.getExponent(Math.max(1, span() - 1)) + 1;
  }

  /** The same integers, standing for this many times as much. */
  Shares times(Profile factors) {
    return withUnit(Profile.of(size, i -> unit.at(i) * factors.at(i)));
  }

  Shares withUnit(Profile other) {
    return new Shares(number, size, other, low, high);
  }
}
