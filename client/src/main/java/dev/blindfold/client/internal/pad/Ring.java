package dev.blindfold.client.internal.pad;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * The arithmetic between floats and the integers mod 2³². Nothing here branches on a value. The JIT
 * vectorises only the plainest loops, so each does one thing, to a chunk that stays in the
 * processor's first cache. An instance holds those chunks, for one thread at a time.
 */
final class Ring {
  /** Adding this leaves a double's nearest integer in its low bits, with no branch for NaN. */
  private static final double ROUNDER = 0x1.8p52;

  private static final ValueLayout.OfInt WORD =
      ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  private static final int CHUNK = 2048;

  private final int[] left = new int[CHUNK];
  private final int[] right = new int[CHUNK];
  private final double[] rounded = new double[CHUNK];
  private final long[] roundedBits = new long[CHUNK];

  /** Just above the largest magnitude, so never zero; not finite if any value is not. */
  double bound(float[] x) {
    MemorySegment floats = MemorySegment.ofArray(x);
    int lanes = Math.min(CHUNK, x.length);
    Arrays.fill(left, 0, lanes, 0);
    for (int from = 0; from < x.length; from += CHUNK) {
      int count = Math.min(CHUNK, x.length - from);
      MemorySegment.copy(floats, ValueLayout.JAVA_INT, 4L * from, right, 0, count);
      raise(left, right, count);
    }
    for (; lanes > 1; lanes -= lanes / 2) {
      System.arraycopy(left, lanes - lanes / 2, right, 0, lanes / 2);
      raise(left, right, lanes / 2);
    }
    return Float.intBitsToFloat(left[0]) + 0x1p-300;
  }

  /** Without its sign, a float's bits are in the order of its magnitude, with NaN last. */
  private static void raise(int[] largest, int[] bits, int count) {
    for (int i = 0; i < count; i++) {
      int lead = largest[i] - (bits[i] & Integer.MAX_VALUE);
      largest[i] -= lead & (lead >> 31);
    }
  }

  /**
   * Scales {@code x} so that its {@link #bound} becomes {@code limit}, rounds it, and adds it to
   * the mask's words at {@code from}. If the bound is not finite, it adds zeros.
   *
   * @return the rounded values' dot product with {@code secret}, mod 2⁶⁴
   */
  long addQuantised(float[] x, double bound, int limit, long[] secret, byte[] mask, int from) {
    double gain = limit / bound;
    int finite = (int) (((Double.doubleToRawLongBits(bound) >>> 52 & 0x7ff) - 0x7ff) >> 63);
    MemorySegment doubles = MemorySegment.ofArray(rounded);
    MemorySegment words = MemorySegment.ofArray(mask);
    long sum = 0;
    for (int at = 0; at < x.length; at += CHUNK) {
      int count = Math.min(CHUNK, x.length - at);
      round(x, at, gain, rounded, count);
      MemorySegment.copy(doubles, ValueLayout.JAVA_LONG, 0, roundedBits, 0, count);
      narrow(roundedBits, finite, right, count);
      sum += dot(secret, at, right, count);
      MemorySegment.copy(words, WORD, from + 4L * at, left, 0, count);
      add(left, right, count);
      MemorySegment.copy(left, 0, words, WORD, from + 4L * at, count);
    }
    return sum;
  }

  /**
   * Replaces each of the pad's words by the reply's at {@code from}, less itself.
   *
   * @return the differences' dot product with {@code secret}, mod 2⁶⁴
   */
  long unmask(byte[] reply, int from, int[] secret, int[] pad) {
    MemorySegment words = MemorySegment.ofArray(reply);
    long sum = 0;
    for (int at = 0; at < secret.length; at += CHUNK) {
      int count = Math.min(CHUNK, secret.length - at);
      MemorySegment.copy(words, WORD, from + 4L * at, left, 0, count);
      System.arraycopy(pad, at, right, 0, count);
      subtract(left, right, count);
      sum += dot(secret, at, left, count);
      System.arraycopy(left, 0, pad, at, count);
    }
    return sum;
  }

  private static void round(float[] x, int from, double gain, double[] out, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = x[from + i] * gain + ROUNDER;
    }
  }

  private static void narrow(long[] bits, int kept, int[] out, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = (int) bits[i] & kept;
    }
  }

  private static void add(int[] words, int[] others, int count) {
    for (int i = 0; i < count; i++) {
      words[i] += others[i];
    }
  }

  private static void subtract(int[] words, int[] others, int count) {
    for (int i = 0; i < count; i++) {
      words[i] -= others[i];
    }
  }

  private static long dot(long[] secret, int from, int[] values, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += secret[from + i] * values[i];
    }
    return sum;
  }

  private static long dot(int[] secret, int from, int[] values, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += (long) secret[from + i] * values[i];
    }
    return sum;
  }

  /**
   * Writes {@code y × inputScale × scale + bias} or its ReLU, with a scale and a bias for each run
   * of {@code plane}.
   */
  static void dequantise(
      int[] y,
      double inputScale,
      float[] scales,
      float[] biases,
      int plane,
      boolean relu,
      float[] out) {
    for (int from = 0, channel = 0; from < out.length; from += plane) {
      double scale = inputScale * scales[channel];
      double bias = biases[channel];
      if (relu) {
        scaleAndRectify(y, scale, bias, out, from, from + plane);
      } else {
        scale(y, scale, bias, out, from, from + plane);
      }
      channel = channel + 1 == scales.length ? 0 : channel + 1;
    }
  }

  private static void scale(int[] y, double scale, double bias, float[] out, int from, int to) {
    for (int i = from; i < to; i++) {
      out[i] = (float) (y[i] * scale + bias);
    }
  }

  private static void scaleAndRectify(
      int[] y, double scale, double bias, float[] out, int from, int to) {
    for (int i = from; i < to; i++) {
      double value = y[i] * scale + bias;
      out[i] = (float) ((value + Math.abs(value)) * 0.5);
    }
  }
}
