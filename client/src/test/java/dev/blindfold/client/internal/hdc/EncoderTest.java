package dev.blindfold.client.internal.hdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EncoderTest {
  private static ItemMemory memory(int features, int dimensions, Random random) {
    ItemMemory memory = ItemMemory.blank(features, dimensions);
    Arrays.setAll(memory.words(), word -> random.ints(dimensions).toArray());
    return ItemMemory.fromBytes(features, dimensions, memory.toBytes());
  }

  private static byte[] bytes(int count, Random random) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return bytes;
  }

  @Property(tries = 50, seed = "23")
  void packedEncodingIsTheSumOfLevelsTimesBases(
      @ForAll @IntRange(min = 1, max = 101) int features,
      @ForAll @IntRange(min = 1, max = 257) int dimensions,
      @ForAll boolean fine,
      @ForAll long seed) {
    Random random = new Random(seed);
    ItemMemory memory = memory(features, dimensions, random);
    byte[] values = bytes(features, random);
    assertThat(memory.encode(values, fine ? 8 : 4))
        .isEqualTo(
            IntStream.range(0, dimensions)
                .map(d ->
                    IntStream.range(0, features)
                        .map(i ->
                            (int) Math.round((values[i] & 0xff) / (fine ? 1.0 : 17.0))
                                * memory.element(i, d))
                        .sum())
                .toArray());
  }

  @Property(tries = 50, seed = "24")
  void theHashIsEquationFiveWithItsEndsSwapped(
      @ForAll @IntRange(max = 4) int window,
      @ForAll @IntRange(min = 9, max = 131) int size,
      @ForAll long seed) {
    int[] plain = new Random(seed).ints(size, -1, 2).toArray();
    assertThat(Encoder.hash(plain, window))
        .isEqualTo(
            IntStream.range(0, size)
                .map(i ->
                    i < window || i >= size - window
                        ? plain[size - 1 - i]
                        : Arrays.stream(plain, i - window, i + window + 1)
                            .reduce(1, (a, b) -> a * b))
                .toArray());
  }

  @ParameterizedTest
  @CsvSource({"0.3333,0", "0.6,0", "0,0", "0,0.5"})
  void quantisingZeroesTheSmallestAndKeepsTheOtherSigns(double zeros, double masked) {
    Random random = new Random(25);
    ItemMemory memory = memory(500, 2003, random);
    byte[] centre = bytes(500, random);
    byte[] values = bytes(500, random);
    int[] whole = memory.encode(values, 4);
    int[] offsets = memory.encode(centre, 4);
    Arrays.setAll(whole, d -> whole[d] - offsets[d]);
    int[] symbols =
        new Encoder(new HdcPlan(2003, 1, zeros, masked, 1, 4, centre, 1), memory).quantised(values);
    assertThat(Arrays.stream(symbols).filter(symbol -> symbol == 0).count() / 2003.0)
        .isCloseTo(zeros + masked, within(0.01));
    int least =
        IntStream.range(0, 2003)
            .filter(d -> symbols[d] != 0)
            .map(d -> Math.abs(whole[d]))
            .min()
            .orElseThrow();
    for (int d = 0; d < 1000; d++) {
      assertThat(symbols[d]).isEqualTo(Math.abs(whole[d]) < least ? 0 : whole[d] < 0 ? -1 : 1);
    }
  }
}
