package dev.blindfold.client.internal.hdc;

import dev.blindfold.core.DataType;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.model.ClientFolder;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** From an input's bytes to what is sent: encode, quantise, hash. Thread-safe. */
public final class Encoder {
  private final HdcPlan plan;
  private final ItemMemory memory;
  private final int[] offsets;

  public Encoder(HdcPlan plan, ItemMemory memory) {
    this.plan = plan;
    this.memory = memory;
    this.offsets = memory.encode(plan.centre(), plan.levelBits());
  }

  /** A model's encoder for each key. */
  public static List<Encoder> all(ClientFolder folder) {
    HdcPlan plan = HdcPlan.read(folder);
    return IntStream.range(0, plan.models())
        .mapToObj(key ->
            new Encoder(
                plan,
                ItemMemory.fromBytes(
                    plan.centre().length, plan.dimensions(), folder.read(HdcPlan.memoryFile(key)))))
        .toList();
  }

  public ItemMemory memory() {
    return memory;
  }

  /** The hashed hypervector, of -1, 0 and 1. */
  public byte[] hashed(byte[] values) {
    int[] hashed = hash(quantised(values), plan.window());
    byte[] bytes = new byte[hashed.length];
    for (int d = 0; d < bytes.length; d++) {
      bytes[d] = (byte) hashed[d];
    }
    return bytes;
  }

  /** Each input's hashed hypervector under its own encoder, as INT8 rows, on every core. */
  public static TensorData hashAll(
      IntFunction<Encoder> encoders, IntFunction<byte[]> inputs, int count) {
    int size = encoders.apply(0).memory.dimensions();
    TensorData rows = TensorData.allocate(DataType.INT8, count, size);
    IntStream.range(0, count)
        .parallel()
        .forEach(i -> rows.bytes().put(i * size, encoders.apply(i).hashed(inputs.apply(i))));
    return rows;
  }

  /** The hypervector before its hash. */
  public int[] quantised(byte[] values) {
    int[] sums = memory.encode(values, plan.levelBits());
    for (int d = 0; d < sums.length; d++) {
      sums[d] -= offsets[d];
    }
    if (plan.zeros() == 0) {
      for (int d = 0; d < sums.length; d++) {
        sums[d] = (sums[d] >> 31) | 1;
      }
    } else {
      int threshold = threshold(sums);
      for (int d = 0; d < sums.length; d++) {
        sums[d] = ((sums[d] + threshold) >> 31) - ((threshold - sums[d]) >> 31);
      }
    }
    Arrays.fill(sums, (int) Math.round((1 - plan.masked()) * sums.length), sums.length, 0);
    return sums;
  }

  /** The magnitude up to which lie as nearly the wanted share of the elements as can be. */
  private int threshold(int[] sums) {
    int largest = 0;
    for (int sum : sums) {
      largest |= Math.abs(sum);
    }
    int[] counts = new int[largest + 1];
    for (int sum : sums) {
      counts[Math.abs(sum)]++;
    }
    double missing = plan.zeros() * sums.length - counts[0];
    int threshold = 0;
    while (threshold < largest && missing > counts[threshold + 1] / 2.0) {
      missing -= counts[++threshold];
    }
    return threshold;
  }

  /**
   * Equation 5: each element becomes the product of itself and {@code window} neighbours on each
   * side. The elements at the ends, which lack some, trade places with their mirror images.
   */
  public static int[] hash(int[] plain, int window) {
    int size = plain.length;
    int[] hashed = plain.clone();
    int[] shifted = new int[size];
    for (int distance = -window; distance <= window; distance++) {
      if (distance != 0) {
        // A copy first, since the JIT does not vectorise a loop that reads at an offset.
        System.arraycopy(plain, window + distance, shifted, window, size - 2 * window);
        for (int d = 0; d < size; d++) {
          hashed[d] *= shifted[d];
        }
      }
    }
    for (int d = 0; d < window; d++) {
      hashed[d] = plain[size - 1 - d];
      hashed[size - 1 - d] = plain[d];
    }
    return hashed;
  }

  /**
   * A preprocessed input as levels from 0 to 255. Pixels are whole, and a row's far tails stop
   * there.
   */
  public static byte[] bytes(float[] input) {
    byte[] bytes = new byte[input.length];
    for (int i = 0; i < bytes.length; i++) {
      int value = (int) input[i];
      bytes[i] = (byte) ((value & ~(value >> 31)) | ((255 - value) >> 31));
    }
    return bytes;
  }
}
