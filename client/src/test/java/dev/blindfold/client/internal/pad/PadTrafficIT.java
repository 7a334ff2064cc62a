package dev.blindfold.client.internal.pad;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Graphs;
import dev.blindfold.core.TensorData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a recording of the wire shows. */
class PadTrafficIT {
  private static final int QUERIES = 100;
  private static final int LAYERS = 5;

  /** Uniform bytes pass this with 255 degrees of freedom all but once in 10⁹ times. */
  private static final double CHI_SQUARE_LIMIT = 415;

  private final List<TensorData> sent = new ArrayList<>();
  private PadRig rig;

  @BeforeEach
  void open() {
    rig = new PadRig();
  }

  @AfterEach
  void close() {
    rig.close();
  }

  private PadProtocol recording(PadSource pads) {
    sent.clear();
    return rig.protocol(
        (graph, input) -> {
          sent.add(input);
          return rig.honest.run(graph, input);
        },
        pads);
  }

  /** The words of each query, layer and batch item, for batches of one image and its opposite. */
  private int[][][][] record(float brightness, PadSource pads) {
    PadProtocol protocol = recording(pads);
    int[][][][] words = new int[QUERIES][LAYERS][2][];
    for (int query = 0; query < QUERIES; query++) {
      protocol.classify(new float[][] {PadRig.filled(brightness), PadRig.filled(1 - brightness)});
      for (int layer = 0; layer < LAYERS; layer++) {
        int[] batch = sent.get(LAYERS * query + layer).ints();
        words[query][layer] =
            new int[][] {
              Arrays.copyOf(batch, batch.length / 2),
              Arrays.copyOfRange(batch, batch.length / 2, batch.length)
            };
      }
    }
    return words;
  }

  /** Whether each of the four bytes is uniform over the words that the queries give. */
  private static boolean uniform(IntFunction<int[]> wordsOfQuery) {
    int[] words =
        IntStream.range(1, QUERIES).mapToObj(wordsOfQuery).flatMapToInt(Arrays::stream).toArray();
    return IntStream.of(0, 8, 16, 24)
        .allMatch(shift -> {
          int[] counts = new int[256];
          for (int word : words) {
            counts[(word >>> shift) & 0xff]++;
          }
          double expected = words.length / 256.0;
          return Arrays.stream(counts)
                  .mapToDouble(count -> Math.pow(count - expected, 2) / expected)
                  .sum()
              < CHI_SQUARE_LIMIT;
        });
  }

  private static int[] minus(int[] a, int[] b) {
    return IntStream.range(0, Math.min(a.length, b.length)).map(i -> a[i] - b[i]).toArray();
  }

  private static boolean acrossLayers(int[][][][] words) {
    return uniform(query -> minus(words[query][0][0], words[query][1][0]));
  }

  private static boolean acrossItems(int[][][][] words) {
    return uniform(query -> minus(words[query][1][0], words[query][1][1]));
  }

  private static boolean acrossQueries(int[][][][] words) {
    return uniform(query -> minus(words[query][1][0], words[query - 1][1][0]));
  }

  @ParameterizedTest
  @ValueSource(floats = {0, 1})
  void blackAndWhiteAndTheirDifferencesAreUniform(float brightness) {
    int[][][][] words = record(brightness, rig.freshPads);
    for (int layer : IntStream.range(0, LAYERS).toArray()) {
      assertThat(uniform(query -> words[query][layer][0])).isTrue();
    }
    assertThat(acrossLayers(words)).isTrue();
    assertThat(acrossItems(words)).isTrue();
    assertThat(acrossQueries(words)).isTrue();
  }

  @Test
  void aMaskReusedOnPurposeFailsTheSameTests() {
    List<Pad> once = rig.freshPads.take(2);
    assertThat(acrossQueries(record(0, count -> once))).isFalse();
    assertThat(
            acrossItems(
                record(0, count -> Collections.nCopies(count, rig.freshPads.take(1).get(0)))))
        .isFalse();
    assertThat(
            acrossLayers(
                record(
                    0,
                    count -> rig.freshPads.take(count).stream().map(this::withOneStream).toList())))
        .isFalse();
  }

  /** What restarting the counter for each layer would do: right answers, and a leak. */
  private Pad withOneStream(Pad pad) {
    return new Pad() {
      @Override
      public void mask(int layer, byte[] out, int offset, int length) {
        pad.mask(0, out, offset, length);
      }

      @Override
      public void product(int layer, int[] out) {
        Step.Linear step = rig.plan.layers().get(layer);
        TensorData mask = TensorData.allocate(DataType.INT32, 1, step.shape().inputs());
        mask(layer, mask.bytes().array(), 0, mask.bytes().remaining());
        rig.device
            .run(step.graph(), mask)
            .bytes()
            .asIntBuffer()
            .get(out, 0, step.shape().outputs());
      }
    };
  }

  @ParameterizedTest
  @ValueSource(floats = {0, 1, Float.NaN, Float.POSITIVE_INFINITY, Float.MAX_VALUE})
  void roundsAndSizesNeverDependOnValues(float value) {
    PadProtocol protocol = recording(rig.freshPads);
    Throwable failure =
        catchThrowable(() -> protocol.classify(new float[][] {PadRig.filled(value)}));
    assertThat(sent)
        .extracting(TensorData::toString)
        .containsExactly(
            "INT32 [1, 784]",
            "INT32 [1, 784]",
            "INT32 [1, 392]",
            "INT32 [1, 144]",
            "INT32 [1, 32]");
    if (value <= 1) {
      assertThat(failure).isNull();
    } else {
      assertThat(failure).hasMessageContaining("not a finite number");
    }
  }

  @Test
  void aFragmentThatFailsIsReportedAfterTheLastRound() {
    Graphs failing =
        new Graphs() {
          @Override
          public void load(String graph) {}

          @Override
          public List<TensorData> run(String graph, List<TensorData> inputs) {
            throw new BlindfoldException("an index is out of range");
          }

          @Override
          public void close() {}
        };
    PadProtocol protocol =
        new PadProtocol(
            rig.model,
            failing,
            (graph, input) -> {
              sent.add(input);
              return rig.honest.run(graph, input);
            },
            rig.freshPads);
    sent.clear();
    assertThatThrownBy(() -> protocol.classify(new float[][] {PadRig.filled(1)}))
        .hasMessage("an index is out of range");
    assertThat(sent).hasSize(LAYERS);
  }
}
