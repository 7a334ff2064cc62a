package dev.blindfold.runtime.mpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.blindfold.core.TensorData;
import dev.blindfold.core.mpc.Gate;
import dev.blindfold.core.mpc.Program;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GatesTest {
  /** Values at and around each edge, and of every size. */
  private static int[] values(Random random, int limit, long... edges) {
    return LongStream.concat(
            Arrays.stream(edges)
                .flatMap(edge ->
                    IntStream.range(0, 31)
                        .mapToLong(bit -> 1L << bit)
                        .flatMap(step ->
                            LongStream.of(edge, edge + step, edge - step, edge + step - 1))),
            LongStream.generate(() -> random.nextInt() >> random.nextInt(32))
                .limit(random.nextInt(200)))
        .mapToInt(value -> Math.clamp(value, -limit, limit))
        .toArray();
  }

  @Property(tries = 1, seed = "50")
  void aClampIsItsDefinitionForEveryShiftAndWidth(@ForAll long seed) {
    Random random = new Random(seed);
    try (Trio trio = new Trio(random, Witness.NONE, Witness.NONE)) {
      for (int top = Gate.MIN_TOP; top <= Gate.MAX_TOP; top++) {
        for (int bits = 1; bits <= Math.min(16, top); bits++) {
          int[] y =
              values(
                  random,
                  Gate.LIMIT,
                  0,
                  1L << top,
                  -(1L << top),
                  2L << top,
                  Gate.LIMIT,
                  -Gate.LIMIT);
          int[] x = trio.run(new Gate(Gate.Kind.CLAMP, y.length, top, bits), y, random);
          for (int i = 0; i < y.length; i++) {
            int floor = y[i] >> (top - bits);
            int ceiling = Math.ceilDiv(y[i], 1 << (top - bits));
            if (x[i] != Math.clamp(floor, 0, 1 << bits)
                && x[i] != Math.clamp(ceiling, 0, 1 << bits)) {
              throw new AssertionError(
                  "top " + top + ", " + bits + " bits: " + y[i] + " gave " + x[i]);
            }
          }
        }
      }
    }
  }

  @Property(tries = 10, seed = "51")
  void theRoundingIsFair(@ForAll @IntRange(max = 255) int fraction, @ForAll long seed) {
    Random random = new Random(seed);
    int[] y = IntStream.generate(() -> (7 << 8) + fraction).limit(20_000).toArray();
    try (Trio trio = new Trio(random, Witness.NONE, Witness.NONE)) {
      assertThat(
              Arrays.stream(trio.run(new Gate(Gate.Kind.CLAMP, y.length, 22, 14), y, random))
                  .average()
                  .orElseThrow())
          .isCloseTo(7 + fraction / 256.0, within(0.02));
    }
  }

  @Property(tries = 3, seed = "52")
  void everyInputPassesItsGateExactly(@ForAll long seed) {
    Random random = new Random(seed);
    int[] inputs = IntStream.range(0, 1 << Program.INPUT_BITS).toArray();
    try (Trio trio = new Trio(random, Witness.NONE, Witness.NONE)) {
      assertThat(
              trio.run(
                  Program.INPUT_GATE.gates(inputs.length).getFirst(),
                  Arrays.stream(inputs).map(x -> x << 16).toArray(),
                  random))
          .isEqualTo(inputs);
    }
  }

  @Property(tries = 40, seed = "53")
  void aPositivePartIsExactBeyondTheBitsLeftOut(
      @ForAll @IntRange(min = Gate.COMPARED_BITS, max = 31) int top, @ForAll long seed) {
    Random random = new Random(seed);
    int limit = (int) ((1L << top) - 257);
    int[] y = values(random, limit, 0, limit, -limit, 1 << 12, 1 << 19);
    try (Trio trio = new Trio(random, Witness.NONE, Witness.NONE)) {
      int[] x =
          trio.run(new Gate(Gate.Kind.POSITIVE_PART, y.length, top, Gate.COMPARED_BITS), y, random);
      assertThat(IntStream.range(0, y.length))
          .allMatch(i ->
              x[i] == Math.max(0, y[i])
                  || (x[i] == y[i] && -y[i] < 1 << (top - Gate.COMPARED_BITS)));
    }
  }

  @Property(tries = 1, seed = "55")
  void aShiftIsItsDefinitionForEveryCut(@ForAll long seed) {
    Random random = new Random(seed);
    try (Trio trio = new Trio(random, Witness.NONE, Witness.NONE)) {
      for (int bits = 1; bits < 30; bits++) {
        int cut = 30 - bits;
        int[] y = values(random, Gate.LIMIT, 0, Gate.LIMIT, -Gate.LIMIT);
        int[] x = trio.run(new Gate(Gate.Kind.SHIFT, y.length, 30, bits), y, random);
        assertThat(IntStream.range(0, y.length))
            .allMatch(i -> x[i] == y[i] >> cut || x[i] == Math.ceilDiv(y[i], 1 << cut));
      }
    }
  }

  @Property(tries = 2, seed = "58")
  void aComparisonIsExactAtEveryWidth(@ForAll long seed) {
    Random random = new Random(seed);
    try (Trio trio = new Trio(random, Witness.NONE, Witness.NONE)) {
      for (int top = 1; top < Integer.SIZE; top++) {
        int limit = (int) ((1L << top) - 1);
        int[] y =
            IntStream.concat(
                    IntStream.of(-limit - 1),
                    Arrays.stream(values(random, limit, 0, limit, -limit)))
                .toArray();
        assertThat(trio.run(new Gate(Gate.Kind.NEGATIVE, y.length, top, top), y, random))
            .as("%d bits", top)
            .isEqualTo(Arrays.stream(y).map(value -> value < 0 ? 1 : 0).toArray());
      }
    }
  }

  @Property(tries = 5, seed = "56")
  void aProductIsExact(@ForAll @IntRange(min = 1, max = 500) int count, @ForAll long seed) {
    Random random = new Random(seed);
    int[] a = random.ints(count).toArray();
    int[] b = random.ints(count).toArray();
    try (Trio trio = new Trio(random, Witness.NONE, Witness.NONE)) {
      assertThat(trio.run(new Gate(Gate.Kind.PRODUCT, count, 1, 1), a, random, b))
          .isEqualTo(IntStream.range(0, count).map(i -> a[i] * b[i]).toArray());
    }
  }

  @Property(tries = 12, seed = "57")
  void aSplinePutsEveryPlaceOnTheLineOfAKnotBesideIt(
      @ForAll @IntRange(min = Gate.MIN_KNOT_BITS, max = Gate.MAX_KNOT_BITS) int bits,
      @ForAll @IntRange(min = 1, max = 16) int cut,
      @ForAll long seed) {
    Random random = new Random(seed);
    int[] heights = random.ints(1 << bits).toArray();
    int[] slopes = random.ints(1 << bits).toArray();
    int[] t = IntStream.rangeClosed(0, 1 << cut).toArray();
    try (Trio trio = new Trio(random, Witness.NONE, Witness.NONE)) {
      int[] x =
          trio.run(
              new Gate(Gate.Kind.SPLINE, t.length, cut + bits, bits), t, random, heights, slopes);
      assertThat(
              Arrays.stream(t)
                  .filter(i -> {
                    int along = i * (heights.length - 1);
                    return IntStream.of(along >> cut, Math.ceilDiv(along, 1 << cut))
                        .noneMatch(
                            knot -> x[i] == heights[knot] + slopes[knot] * (along - (knot << cut)));
                  }))
          .isEmpty();
    }
  }

  /** Keeps every bit that a party sees of a gate as a column, with a row for each value. */
  private static final class Columns implements Witness {
    final List<BitSet> bits = new ArrayList<>();

    @Override
    public void words(int[] words) {
      Lanes lanes = new Lanes();
      lanes.start(VALUES);
      Arrays.stream(lanes.transpose(words)).forEach(this::row);
    }

    @Override
    public void row(int[] row) {
      bits.add(
          BitSet.valueOf(
              TensorData.ofInts(new int[] {VALUES / 32}, Arrays.copyOf(row, VALUES / 32)).bytes()));
    }
  }

  private static final int VALUES = 8192;

  /**
   * A mask that is missing, or that serves twice, makes a bit or the xor of two depend on the
   * value.
   */
  @ParameterizedTest
  @EnumSource(Gate.Kind.class)
  void noBitOrPairOfBitsThatAPartySeesDependsOnTheValue(Gate.Kind kind) {
    Random random = new Random(54);
    Gate gate =
        switch (kind) {
          case CLAMP -> new Gate(kind, VALUES, 23, 14);
          case POSITIVE_PART -> new Gate(kind, VALUES, 28, Gate.COMPARED_BITS);
          case NEGATIVE -> new Gate(kind, VALUES, 31, 31);
          case SHIFT -> new Gate(kind, VALUES, 30, 14);
          case PRODUCT -> new Gate(kind, VALUES, 1, 1);
          case SPLINE -> new Gate(kind, VALUES, 28, 5);
        };
    int[][] table = {random.ints(32).toArray(), random.ints(32).toArray()};
    List<List<Columns>> views = new ArrayList<>();
    for (int value : new int[] {-1 << 27, 0, 1 << 27}) {
      views.add(List.of(new Columns(), new Columns()));
      try (Trio trio = new Trio(random, views.getLast().get(0), views.getLast().get(1))) {
        int[] values = IntStream.generate(() -> value).limit(VALUES).toArray();
        trio.run(gate, values, random, kind == Gate.Kind.SPLINE ? table : new int[][] {values});
      }
    }
    for (int party = 0; party < 2; party++) {
      List<BitSet> first = views.getFirst().get(party).bits;
      assertThat(first).hasSizeGreaterThan(150);
      for (List<Columns> view : views) {
        List<BitSet> other = view.get(party).bits;
        int widest = 0;
        for (int a = 0; a < first.size(); a++) {
          for (int b = 0; b <= a; b++) {
            widest = Math.max(widest, Math.abs(ones(first, a, b) - ones(other, a, b)));
          }
        }
        assertThat(widest).as("six and a half deviations").isLessThan(416);
      }
    }
  }

  private static int ones(List<BitSet> columns, int a, int b) {
    BitSet both = (BitSet) columns.get(a).clone();
    both.xor(a == b ? new BitSet() : columns.get(b));
    return both.cardinality();
  }
}
