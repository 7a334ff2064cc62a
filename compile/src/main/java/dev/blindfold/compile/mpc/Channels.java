package dev.blindfold.compile.mpc;

import dev.blindfold.core.Shapes;
import dev.blindfold.core.layer.LinearShape;
import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntToDoubleFunction;

/**
 * How a value's elements fall into channels: each has a {@code run} of them, in turn and over and
 * over.
 */
record Channels(int run, int count) {
  static final Channels ONE = new Channels(1, 1);

  /** Along the second axis. */
  static Channels of(int[] shape) {
    return shape.length < 2
        ? ONE
        : new Channels(Shapes.size(Arrays.copyOfRange(shape, 2, shape.length)), shape[1]);
  }

  static Channels ofInput(LinearShape layer) {
    return new Channels(layer.window().inputs(), layer.inChannels());
  }

  static Channels ofOutput(LinearShape layer) {
    return new Channels(layer.window().outputs(), layer.outChannels());
  }

  int at(int element) {
    return element / run % count;
  }

  /** Whether no plane of this size lies in two channels. */
  boolean holdsPlanes(int plane) {
    return count == 1 || run % plane == 0;
  }

  /** One number for each channel, from those of {@code size} elements. */
  double[] reduce(int size, IntToDoubleFunction numbers, DoubleBinaryOperator join) {
    double[] result = new double[count];
    for (int i = 0; i < size; i++) {
      double number = numbers.applyAsDouble(i);
      result[at(i)] =
          i < run * count && i % run == 0 ? number : join.applyAsDouble(result[at(i)], number);
    }
    return result;
  }
}
