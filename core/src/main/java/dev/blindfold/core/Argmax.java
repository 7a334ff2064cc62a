package dev.blindfold.core;

import java.util.function.IntToDoubleFunction;

/** The position of the largest score, and of equal ones the first. */
public final class Argmax {
  private Argmax() {}

  public static int of(float[] scores) {
    return of(scores.length, i -> scores[i]);
  }

  public static int of(int count, IntToDoubleFunction score) {
    int best = 0;
    double largest = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < count; i++) {
      double next = score.applyAsDouble(i);
      if (next > largest) {
        best = i;
        largest = next;
      }
    }
    return best;
  }
}
