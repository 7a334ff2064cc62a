package dev.blindfold.core;

import java.util.Arrays;

/** Arithmetic on tensor shapes. */
public final class Shapes {
  private Shapes() {}

  /** The number of elements; a negative dimension or more than 2³¹ elements is bad input. */
  public static int size(int... shape) {
    long size = 1;
    for (int dimension : shape) {
      size *= dimension;
      if (dimension < 0 || size > Integer.MAX_VALUE) {
        throw new BadInputException(
            "shape " + Arrays.toString(shape) + " is negative or too large");
      }
    }
    return (int) size;
  }

  /** {@code shape} with a leading dimension added. */
  public static int[] batched(int batch, int... shape) {
    int[] batched = new int[shape.length + 1];
    batched[0] = batch;
    System.arraycopy(shape, 0, batched, 1, shape.length);
    return batched;
  }

  public static long[] longs(int... shape) {
    return Arrays.stream(shape).asLongStream().toArray();
  }

  public static int[] ints(long... shape) {
    return Arrays.stream(shape).mapToInt(Math::toIntExact).toArray();
  }
}
