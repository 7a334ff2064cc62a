package dev.blindfold.client.internal.csps;

import java.util.Random;

/**
 * Vector-derived transformation binding. The secret's scale is folded into it, so its rows have
 * length near 1.
 */
record Vtb(boolean orthogonal, int channels, int side) implements Binding {
  @Override
  public Key draw(Random random) {
    double[] matrices =
        random
            .doubles((long) channels * side * side)
            .map(_ -> random.nextGaussian() / Math.sqrt(side))
            .toArray();
    float[] values = new float[matrices.length];
    for (int row = 0; row < channels * side; row++) {
      if (orthogonal) {
        orthonormalise(matrices, row);
      }
      for (int i = row * side; i < (row + 1) * side; i++) {
        values[i] = (float) matrices[i];
      }
    }
    return key(values);
  }

  /** One step of Gram-Schmidt, against the earlier rows of the same matrix. */
  private void orthonormalise(double[] matrices, int row) {
    for (int other = row - row % side; other <= row; other++) {
      double dot = 0;
      for (int i = 0; i < side; i++) {
        dot += matrices[row * side + i] * matrices[other * side + i];
      }
      double share = other < row ? dot : 1 - 1 / Math.sqrt(dot);
      for (int i = 0; i < side; i++) {
        matrices[row * side + i] -= share * matrices[other * side + i];
      }
    }
  }

  @Override
  public Key key(float[] values) {
    return new Key() {
      @Override
      public float[] bind(float[] plain) {
        return times(plain, values, side, 1);
      }

      @Override
      public float[] unbind(float[] bound) {
        return times(bound, values, 1, side);
      }

      @Override
      public float[] values() {
        return values.clone();
      }
    };
  }

  /** Each row of {@code x} times its channel's matrix, which the strides transpose or not. */
  private float[] times(float[] x, float[] matrices, int outStride, int inStride) {
    float[] y = new float[x.length];
    for (int at = 0; at < y.length; at++) {
      int from = at - at % (side * side) + at % side * outStride;
      for (int i = 0; i < side; i++) {
        y[at] += x[at - at % side + i] * matrices[from + i * inStride];
      }
    }
    return y;
  }
}
