package dev.blindfold.audit.outside;

import dev.blindfold.audit.attack.Words;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Shapes;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * How one row of someone else's array is read: as channels of an image if it can be one, and as a
 * list of numbers otherwise.
 *
 * @param shape channels, height and width, or a length
 * @param channelsLast whether the row itself has its channels last
 */
record Layout(int[] shape, boolean channelsLast) {
  private static final int LEAST_SIDE = 4;
  private static final int MOST_COLOURS = 4;

  /** Axes of length 1 say nothing, and are dropped. */
  static Layout of(int[] row) {
    int[] axes = Arrays.stream(row).filter(size -> size != 1).toArray();
    if (axes.length == 2 || axes.length == 3) {
      boolean last =
          axes.length == 3 && (axes[2] <= MOST_COLOURS || axes[0] == axes[1]) && axes[1] != axes[2];
      int[] shape =
          axes.length == 2
              ? new int[] {1, axes[0], axes[1]}
              : last ? new int[] {axes[2], axes[0], axes[1]} : axes;
      if (Math.min(shape[1], shape[2]) >= LEAST_SIDE) {
        return new Layout(shape, last);
      }
    }
    return new Layout(new int[] {Shapes.size(row)}, false);
  }

  boolean isSpatial() {
    return shape.length == 3;
  }

  /** The longer side, or 0 for a list. */
  int side() {
    return isSpatial() ? Math.max(shape[1], shape[2]) : 0;
  }

  /** A row with its channels first. */
  float[] arranged(float[] row) {
    if (!channelsLast) {
      return row;
    }
    int plane = shape[1] * shape[2];
    float[] arranged = new float[row.length];
    for (int at = 0; at < row.length; at++) {
      arranged[at % shape[0] * plane + at / shape[0]] = row[at];
    }
    return arranged;
  }

  Words words(float[]... rows) {
    return new Words(
        DataType.FP32,
        shape,
        Arrays.stream(rows)
            .map(this::arranged)
            .map(row ->
                IntStream.range(0, row.length)
                    .map(at -> Float.floatToRawIntBits(row[at]))
                    .toArray())
            .toArray(int[][]::new));
  }
}
