package dev.blindfold.bench;

import dev.blindfold.client.internal.hdc.Encoder;
import dev.blindfold.client.internal.hdc.HdcPlan;
import dev.blindfold.client.internal.hdc.ItemMemory;
import dev.blindfold.core.Json;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** Prints the microseconds for one input to encode, quantise and hash, as JSON. */
public final class EncodingBenchmark {
  private static final int FEATURES = 784;
  private static final int DIMENSIONS = 10_000;
  private static final int INPUTS = 256;
  private static final int ROUNDS = 40;

  private static volatile int sink;

  private EncodingBenchmark() {}

  public static void main(String[] args) {
    SplittableRandom random = new SplittableRandom(0);
    ItemMemory memory = ItemMemory.blank(FEATURES, DIMENSIONS);
    Arrays.setAll(memory.words(), word -> random.ints(DIMENSIONS).toArray());
    byte[][] inputs = new byte[INPUTS][FEATURES];
    Arrays.stream(inputs).forEach(random::nextBytes);
    Map<String, Double> micros = new LinkedHashMap<>();
    for (int window = 0; window <= 1; window++) {
      Encoder encoder =
          new Encoder(
              new HdcPlan(DIMENSIONS, 1, 1.0 / 3, 0, window, 4, new byte[FEATURES], 1), memory);
      micros.put(
          "window_" + window,
          median(() ->
              sink =
                  Arrays.stream(inputs)
                      .mapToInt(input -> Encoder.hashAll(i -> encoder, i -> input, 1).size())
                      .sum()));
      micros.put(
          "window_" + window + "_batch",
          median(() -> sink = Encoder.hashAll(i -> encoder, i -> inputs[i], INPUTS).size()));
    }
    System.out.println(Json.write(micros));
  }

  /** The first half of the rounds warms the JIT up. */
  private static double median(Runnable round) {
    double[] micros = new double[2 * ROUNDS];
    for (int i = 0; i < micros.length; i++) {
      long start = System.nanoTime();
      round.run();
      micros[i] = (System.nanoTime() - start) / 1e3 / INPUTS;
    }
    return Arrays.stream(micros).skip(ROUNDS).sorted().toArray()[ROUNDS / 2];
  }
}
