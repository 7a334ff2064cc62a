package dev.blindfold.runtime.mpc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Arithmetic on every value of a gate at once. Words hold a number for each value. A row holds one
 * bit of each: value {@code j × width + c} is bit j of element c. Results lie in arrays that the
 * next gate uses again. Each loop is short enough for the JIT to vectorise.
 */
final class Lanes {
  /** About what a value takes in a gate's arrays and in the buffers of its links. */
  static final int BYTES_PER_VALUE = 160;

  private final Pool words = new Pool();
  private final Pool rows = new Pool();
  private int count;
  private int width;

  private static final class Pool {
    final List<int[]> arrays = new ArrayList<>();
    int used;

    int[] next(int length) {
      if (used == arrays.size()) {
        arrays.add(new int[length]);
      } else if (arrays.get(used).length < length) {
        arrays.set(used, new int[length]);
      }
      return arrays.get(used++);
    }
  }

  /** Gives up every earlier result. */
  void start(int values) {
    count = values;
    width = Math.ceilDiv(values, Integer.SIZE);
    words.used = 0;
    rows.used = 0;
  }

  int count() {
    return count;
  }

  int width() {
    return width;
  }

  /**
   * Words with whatever was left in them, and then zeros. A row's spare bits are sent too, and
   * these arrays last served another link.
   */
  int[] words() {
    int[] array = words.next(Integer.SIZE * width);
    Arrays.fill(array, count, Integer.SIZE * width, 0);
    return array;
  }

  /** A row with whatever was left in it. */
  int[] row() {
    return rows.next(width);
  }

  int[] filled(int bits) {
    int[] row = row();
    Arrays.fill(row, 0, width, bits);
    return row;
  }

  /** Runs {@code work}, and then frees the rows that it took. */
  void briefly(Runnable work) {
    int used = rows.used;
    work.run();
    rows.used = used;
  }

  int[] xor(int[] a, int[] b) {
    return xor(a, b, row());
  }

  int[] xor(int[] a, int[] b, int[] out) {
    for (int i = 0, n = width; i < n; i++) {
      out[i] = a[i] ^ b[i];
    }
    return out;
  }

  int[] and(int[] a, int[] b) {
    int[] out = row();
    for (int i = 0, n = width; i < n; i++) {
      out[i] = a[i] & b[i];
    }
    return out;
  }

  /** (a and b) xor c. */
  int[] andXor(int[] a, int[] b, int[] c, int[] out) {
    for (int i = 0, n = width; i < n; i++) {
      out[i] = (a[i] & b[i]) ^ c[i];
    }
    return out;
  }

  int[] add(int[] a, int[] b, int[] out) {
    for (int i = 0, n = count; i < n; i++) {
      out[i] = a[i] + b[i];
    }
    return out;
  }

  int[] subtract(int[] a, int[] b, int[] out) {
    for (int i = 0, n = count; i < n; i++) {
      out[i] = a[i] - b[i];
    }
    return out;
  }

  int[] multiply(int[] a, int[] b) {
    int[] out = words();
    for (int i = 0, n = count; i < n; i++) {
      out[i] = a[i] * b[i];
    }
    return out;
  }

  /** a × b + c. */
  int[] multiplyAdd(int[] a, int[] b, int[] c, int[] out) {
    for (int i = 0, n = count; i < n; i++) {
      out[i] = a[i] * b[i] + c[i];
    }
    return out;
  }

  /** Each word times a public factor, plus a public term. */
  int[] affine(int[] a, int factor, int term, int[] out) {
    for (int i = 0, n = count; i < n; i++) {
      out[i] = a[i] * factor + term;
    }
    return out;
  }

  /** The number in each word's {@code bits} below {@code top}. */
  int[] field(int[] a, int top, int bits) {
    int[] out = words();
    int shift = top - bits;
    int mask = (1 << bits) - 1;
    for (int i = 0, n = count; i < n; i++) {
      out[i] = (a[i] >>> shift) & mask;
    }
    return out;
  }

  /** Replaces each part by {@code whole - part} where the flag is 1. */
  void complementWhere(int[] flags, int[] whole, int[] part) {
    for (int i = 0, n = count; i < n; i++) {
      part[i] += -flags[i] & (whole[i] - 2 * part[i]);
    }
  }

  /** Adds each {@code bit}, or {@code one - bit} where the flag is 1, shifted left. */
  void addBit(int[] flags, int one, int[] bit, int shift, int[] sum) {
    for (int i = 0, n = count; i < n; i++) {
      sum[i] += (bit[i] + (-flags[i] & (one - 2 * bit[i]))) << shift;
    }
  }

  /** Each value's bit as a word of 0 or 1. */
  int[] spread(int[] row) {
    int[] out = words();
    int[] part = row();
    for (int j = 0; j < Integer.SIZE; j++) {
      bit(row, j, part);
      System.arraycopy(part, 0, out, j * width, width);
    }
    return out;
  }

  private void bit(int[] row, int position, int[] out) {
    for (int i = 0, n = width; i < n; i++) {
      out[i] = (row[i] >>> position) & 1;
    }
  }

  /** A row for each bit of the words, lowest first. */
  int[][] transpose(int[] values) {
    int[][] bits = new int[Integer.SIZE][];
    for (int j = 0; j < bits.length; j++) {
      bits[j] = row();
      System.arraycopy(values, j * width, bits[j], 0, width);
    }
    return transposed(bits);
  }

  /** Swaps bit p of row j with bit j of row p, in these 32 rows themselves. */
  int[][] transposed(int[][] bits) {
    for (int half = 16, mask = 0xffff; half > 0; half /= 2, mask ^= mask << half) {
      for (int j = 0; j < bits.length; j++) {
        if ((j & half) == 0) {
          swapBlocks(bits[j], bits[j + half], half, mask);
        }
      }
    }
    return bits;
  }

  private void swapBlocks(int[] low, int[] high, int half, int mask) {
    for (int i = 0, n = width; i < n; i++) {
      int a = low[i];
      int b = high[i];
      int differing = ((a >>> half) ^ b) & mask;
      low[i] = a ^ (differing << half);
      high[i] = b ^ differing;
    }
  }
}
