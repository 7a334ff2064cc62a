package dev.blindfold.client.internal.hdc;

import dev.blindfold.core.DataType;
import dev.blindfold.core.TensorData;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;

/**
 * A base hypervector of ±1 for each feature, packed a bit to an element.
 *
 * @param words for each run of 32 features and each dimension, a bit that is set for +1
 */
public record ItemMemory(int features, int[][] words) {

  public static ItemMemory blank(int features, int dimensions) {
    return new ItemMemory(features, new int[(features + 31) / 32][dimensions]);
  }

  /** Reads what {@link #toBytes} wrote. */
  public static ItemMemory fromBytes(int features, int dimensions, byte[] file) {
    ItemMemory memory = blank(features, dimensions);
    IntBuffer in =
        new TensorData(
                DataType.INT32, new int[] {memory.words.length, dimensions}, ByteBuffer.wrap(file))
            .bytes()
            .asIntBuffer();
    Arrays.stream(memory.words).forEach(in::get);
    return memory;
  }

  /** The words in order, little-endian. */
  public byte[] toBytes() {
    return TensorData.ofInts(new int[] {words.length, dimensions()}, words).bytes().array();
  }

  public int dimensions() {
    return words[0].length;
  }

  /** +1 or -1. */
  public int element(int feature, int dimension) {
    return 2 * ((words[feature / 32][dimension] >>> (feature % 32)) & 1) - 1;
  }

  /** A byte, rounded to 4 or 8 bits. */
  private static int level(byte value, int bits) {
    return bits == 8 ? value & 0xff : ((value & 0xff) + 8) / 17;
  }

  /**
   * ID-based encoding: the sum of each feature's level times its base hypervector, as a population
   * count for each of the level's {@code bits}.
   */
  public int[] encode(byte[] values, int bits) {
    int[] sums = new int[dimensions()];
    int total = 0;
    for (int word = 0; word < words.length; word++) {
      int[] planes = new int[bits];
      for (int feature = 32 * word; feature < Math.min(features, 32 * word + 32); feature++) {
        int level = level(values[feature], bits);
        total += level;
        for (int bit = 0; bit < bits; bit++) {
          planes[bit] |= ((level >> bit) & 1) << (feature % 32);
        }
      }
      // Two planes a pass: the JIT vectorises only loops this short.
      for (int bit = 0; bit < bits; bit += 2) {
        count(words[word], planes[bit], planes[bit + 1], bit + 1, sums);
      }
    }
    for (int d = 0; d < sums.length; d++) {
      sums[d] -= total;
    }
    return sums;
  }

  private static void count(int[] bits, int low, int high, int shift, int[] sums) {
    for (int d = 0; d < sums.length; d++) {
      sums[d] +=
          (Integer.bitCount(bits[d] & low) + (Integer.bitCount(bits[d] & high) << 1)) << shift;
    }
  }
}
