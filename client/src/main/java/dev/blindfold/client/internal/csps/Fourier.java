package dev.blindfold.client.internal.csps;

import java.util.Arrays;

/**
 * The discrete Fourier transform of one length, by Stockham's mixed-radix algorithm. Thread-safe.
 */
final class Fourier {
  private final int length;

  /** The powers of e^(-2πi / length). */
  private final float[] cos;

  private final float[] sin;

  Fourier(int length) {
    this.length = length;
    cos = new float[length];
    sin = new float[length];
    for (int i = 0; i < length; i++) {
      cos[i] = (float) Math.cos(2 * Math.PI * i / length);
      sin[i] = (float) -Math.sin(2 * Math.PI * i / length);
    }
  }

  /**
   * Transforms each column of a matrix with this many rows, in place.
   *
   * @param values row by row, with real and imaginary parts in turn
   * @param spare as long, and overwritten
   */
  void columns(float[] values, float[] spare) {
    float[] from = values;
    float[] to = spare;
    for (int left = length; left > 1; ) {
      int radix = left % 4 == 0 ? 4 : 2;
      while (left % radix != 0) {
        radix++;
      }
      int run = values.length / left;
      for (int k = 0; k < left / radix; k++) {
        if (radix == 4) {
          four(from, k * run, to, run, k * (length / left));
        } else {
          any(radix, from, k * run, to, run, k * (length / left));
        }
      }
      left /= radix;
      float[] done = to;
      to = from;
      from = done;
    }
    System.arraycopy(from, 0, values, 0, values.length);
  }

  /** The butterflies of {@link #any} for radix 4, whose roots need no multiplication. */
  private void four(float[] x, int first, float[] y, int run, int turn) {
    int gap = x.length / 4;
    for (int i = first, to = 4 * first; i < first + run; i += 2, to += 2) {
      float evenReal = x[i] + x[i + 2 * gap];
      float evenImaginary = x[i + 1] + x[i + 2 * gap + 1];
      float oddReal = x[i + gap] + x[i + 3 * gap];
      float oddImaginary = x[i + gap + 1] + x[i + 3 * gap + 1];
      float nearReal = x[i] - x[i + 2 * gap];
      float nearImaginary = x[i + 1] - x[i + 2 * gap + 1];
      float farReal = x[i + gap + 1] - x[i + 3 * gap + 1];
      float farImaginary = x[i + 3 * gap] - x[i + gap];
      y[to] = evenReal + oddReal;
      y[to + 1] = evenImaginary + oddImaginary;
      put(y, to + run, nearReal + farReal, nearImaginary + farImaginary, turn);
      put(y, to + 2 * run, evenReal - oddReal, evenImaginary - oddImaginary, 2 * turn);
      put(y, to + 3 * run, nearReal - farReal, nearImaginary - farImaginary, 3 * turn);
    }
  }

  /**
   * Combines {@code radix} evenly spaced runs of {@code x} into as many adjacent runs of {@code y}.
   */
  private void any(int radix, float[] x, int first, float[] y, int run, int turn) {
    for (int out = 0; out < radix; out++) {
      int to = radix * first + out * run;
      Arrays.fill(y, to, to + run, 0);
      for (int in = 0; in < radix; in++) {
        int power =
            (int) (((long) out * in % radix * (length / radix) + (long) out * turn) % length);
        float real = cos[power];
        float imaginary = sin[power];
        int from = first + in * (x.length / radix);
        for (int i = 0; i < run; i += 2) {
          y[to + i] += x[from + i] * real - x[from + i + 1] * imaginary;
          y[to + i + 1] += x[from + i] * imaginary + x[from + i + 1] * real;
        }
      }
    }
  }

  private void put(float[] y, int at, float real, float imaginary, int power) {
    y[at] = real * cos[power] - imaginary * sin[power];
    y[at + 1] = real * sin[power] + imaginary * cos[power];
  }
}
