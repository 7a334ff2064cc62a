package dev.blindfold.client.internal.pad;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.function.ObjIntConsumer;

/**
 * ReLU and clipping with no branch on a value, even before the JIT has compiled them, which {@code
 * Math.max} does not give. They work on the floats' bits, in short loops that it can vectorise. A
 * NaN stays one.
 */
final class Activations {
  /** Small enough to stay in the processor's first cache. */
  private static final int CHUNK = 4096;

  private static final int SIGN = Integer.MIN_VALUE;

  /** The bits of the first NaN: all larger sumOfBounds are NaNs too. */
  private static final int NAN = 0x7f800001;

  private Activations() {}

  static void relu(float[] x, float[] y) {
    onBits(
        x,
        y,
        (bits, count) -> {
          for (int i = 0; i < count; i++) {
            // Adding this carries a negative NaN out of the sign, and nothing else.
            bits[i] &= ~((bits[i] & (bits[i] + 0x7fffff)) >> 31);
          }
        });
  }

  static void clip(float[] x, float low, float high, float[] y) {
    int lowBits = Float.floatToRawIntBits(low);
    int highBits = Float.floatToRawIntBits(high);
    onBits(
        x,
        y,
        (bits, count) -> {
          if (lowBits >= 0) {
            atLeast(bits, count, lowBits);
          } else {
            negate(bits, count);
            atMost(bits, count, lowBits ^ SIGN);
            negate(bits, count);
          }
          if (highBits >= 0) {
            atMost(bits, count, highBits);
          } else {
            negate(bits, count);
            atLeast(bits, count, highBits ^ SIGN);
            negate(bits, count);
          }
        });
  }

  /** For a {@code limit} that is not negative. */
  private static void atLeast(int[] bits, int count, int limit) {
    for (int i = 0; i < count; i++) {
      int value = bits[i];
      int below = ((value | (value - limit)) & ((value & ~SIGN) - NAN)) >> 31;
      bits[i] = value ^ ((value ^ limit) & below);
    }
  }

  /** For a {@code limit} that is not negative. */
  private static void atMost(int[] bits, int count, int limit) {
    for (int i = 0; i < count; i++) {
      int value = bits[i];
      int above = (~value & (limit - value) & (value - NAN)) >> 31;
      bits[i] = value ^ ((value ^ limit) & above);
    }
  }

  private static void negate(int[] bits, int count) {
    for (int i = 0; i < count; i++) {
      bits[i] ^= SIGN;
    }
  }

  /** Copies in bulk, since the JIT does not vectorise {@code floatToRawIntBits}. */
  private static void onBits(float[] x, float[] y, ObjIntConsumer<int[]> change) {
    int[] bits = new int[Math.min(CHUNK, y.length)];
    for (int from = 0; from < y.length; from += CHUNK) {
      int count = Math.min(CHUNK, y.length - from);
      long offset = (long) Float.BYTES * from;
      MemorySegment.copy(MemorySegment.ofArray(x), ValueLayout.JAVA_INT, offset, bits, 0, count);
      change.accept(bits, count);
      MemorySegment.copy(bits, 0, MemorySegment.ofArray(y), ValueLayout.JAVA_INT, offset, count);
    }
  }
}
