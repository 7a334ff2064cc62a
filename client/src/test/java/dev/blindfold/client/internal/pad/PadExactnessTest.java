package dev.blindfold.client.internal.pad;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.core.TensorData;
import dev.blindfold.core.layer.IntegerLayer;
import java.util.Arrays;
import java.util.Collections;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

class PadExactnessTest {
  private static final Pad NO_MASK =
      new Pad() {
        @Override
        public void mask(int layer, byte[] out, int offset, int length) {
          Arrays.fill(out, offset, offset + length, (byte) 0);
        }

        @Override
        public void product(int layer, int[] out) {
          Arrays.fill(out, 0);
        }
      };

  private static PadRig rig;
  private static PadProtocol masked;
  private static PadProtocol plain;

  enum Kind {
    ORDINARY,
    ZERO,
    SUBNORMAL,
    TINY,
    HUGE,
    ALIGNED
  }

  @BeforeContainer
  static void open() {
    rig = new PadRig();
    masked = rig.protocol(rig.honest, rig.freshPads);
    plain =
        rig.protocol(
            (graph, input) -> {
              IntegerLayer layer = rig.layer(graph);
              return TensorData.ofInts(
                  new int[] {1, layer.shape().outputs()}, layer.apply(input.ints()));
            },
            count -> Collections.nCopies(count, NO_MASK));
  }

  @AfterContainer
  static void close() {
    rig.close();
  }

  /** The check is over 64 bits, so an overflow in either run would end it with an error. */
  @Property(tries = 120, seed = "10")
  void maskingChangesNoBit(@ForAll Kind kind, @ForAll long seed) {
    Random random = new Random(seed);
    byte[] kernels = rig.layer("layer1").weights();
    int channel = random.nextInt(4);
    int sign = random.nextBoolean() ? 1 : -1;
    float[] input = new float[PadRig.INPUTS];
    for (int i = 0; i < input.length; i++) {
      input[i] =
          switch (kind) {
            case ORDINARY -> (float) random.nextGaussian();
            case ZERO -> 0;
            case SUBNORMAL -> Float.MIN_VALUE * random.nextInt(3);
            case TINY -> (float) (1e-30 * random.nextGaussian());
            case HUGE -> (float) (1e35 * random.nextGaussian());
            case ALIGNED ->
                sign * Integer.signum(kernels[9 * channel + i / 28 % 3 * 3 + i % 28 % 3]);
          };
    }
    float[] expected = plain.classify(new float[][] {input})[0];
    assertThat(masked.classify(new float[][] {PadRig.filled(7), input})[1]).isEqualTo(expected);
    assertThat(Float.isFinite(expected[0])).isTrue();
  }

  @Property(tries = 20, seed = "11")
  void theWorstCaseReachesTheEdgeWithoutCrossingIt(@ForAll @IntRange(max = 2) int output) {
    IntegerLayer layer = rig.layer("layer4");
    int fanIn = layer.shape().fanIn();
    int[] aligned =
        IntStream.range(0, fanIn)
            .map(i -> layer.limit() * Integer.signum(layer.weights()[fanIn * output + i]))
            .toArray();
    long exact =
        IntStream.range(0, fanIn)
            .mapToLong(i -> (long) aligned[i] * layer.weights()[fanIn * output + i])
            .sum();
    assertThat(exact).isBetween(Integer.MAX_VALUE / 2L, (long) Integer.MAX_VALUE);
    assertThat(
            (long)
                rig.honest.run("layer4", TensorData.ofInts(new int[] {1, fanIn}, aligned))
                    .ints()[output])
        .isEqualTo(exact);
  }
}
