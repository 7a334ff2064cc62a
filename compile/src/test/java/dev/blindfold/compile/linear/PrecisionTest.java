package dev.blindfold.compile.linear;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.core.layer.LinearShape;
import dev.blindfold.core.layer.Window;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PrecisionTest {
  private static final Window.Axis AXIS = new Window.Axis(4, 4, 3, 1, 1, 1);
  private static final LinearShape DENSE = new LinearShape(1, 256, 20, 1, Window.POINT);
  private static final LinearShape CONV = new LinearShape(1, 16, 16, 1, new Window(AXIS, AXIS));

  private final Random random = new Random(16);

  private float[] gaussian(int count, double deviation) {
    float[] values = new float[count];
    IntStream.range(0, count).forEach(i -> values[i] = (float) (deviation * random.nextGaussian()));
    return values;
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-6, 0.05, 1e4})
  void ordinaryLayersKeepEightBitsAtAnyScale(double deviation) {
    for (LinearShape shape :
        List.of(
            DENSE,
            CONV,
            new LinearShape(1, 64, 64, 64, new Window(AXIS, AXIS)),
            new LinearShape(1, 3, 32, 1, Window.POINT),
            new LinearShape(1, 1, 8, 1, Window.POINT),
            new LinearShape(1, 25088, 4, 1, Window.POINT))) {
      assertThat(
              Precision.needed(
                  shape,
                  gaussian(shape.weights(), deviation),
                  List.of(gaussian(shape.inputs(), 1))))
          .as("%s", shape)
          .isEqualTo(Precision.EIGHT_BITS);
    }
  }

  @Test
  void soDoLayersWhoseWeightsHaveMostlyDecayed() {
    float[] weights = gaussian(DENSE.weights(), 0.3);
    for (int i = 0; i < weights.length; i++) {
      weights[i] *= (i % 64 == 0 ? 1 : 1e-7f) * (i / 256 % 4 == 0 ? 1 : 1e-20f);
    }
    assertThat(Precision.needed(DENSE, weights)).isEqualTo(Precision.EIGHT_BITS);
    assertThat(Precision.needed(DENSE, new float[weights.length])).isEqualTo(Precision.EIGHT_BITS);
  }

  @ParameterizedTest
  @CsvSource({
    "1,0.1,300,SIXTEEN_BITS",
    "1,1e-6,300,SIXTEEN_BITS",
    "8,0.1,-1000,SIXTEEN_BITS",
    "150,0.1,1000,SIXTEEN_BITS",
    "2,0.1,1e6,FLOATS",
    "1,0.1,1e12,FLOATS"
  })
  void outliersInOneChannelAreSeenWithoutAnyInput(
      int count, double deviation, double factor, Precision needed) {
    float[] weights = gaussian(DENSE.weights(), deviation);
    for (int i = 0; i < count; i++) {
      weights[7 * 256 + i] = (float) (deviation * factor * (1 + random.nextDouble()));
    }
    assertThat(Precision.needed(DENSE, weights)).isEqualTo(needed);
  }

  @Test
  void soIsAnOffsetThatAllWeightsShare() {
    float[] weights = gaussian(DENSE.weights(), 0.1);
    IntStream.range(0, weights.length).forEach(i -> weights[i] += 50);
    assertThat(Precision.needed(DENSE, weights)).isEqualTo(Precision.SIXTEEN_BITS);
  }

  @ParameterizedTest
  @CsvSource({"1e3,SIXTEEN_BITS", "1e8,FLOATS"})
  void aLoudInputWithTinyWeightsIsSeenOnProbes(float factor, Precision needed) {
    float[] weights = gaussian(CONV.weights(), 0.1);
    float[] input = gaussian(CONV.inputs(), 1);
    IntStream.range(0, weights.length)
        .filter(i -> i % CONV.fanIn() < 9)
        .forEach(i -> weights[i] /= factor);
    IntStream.range(0, 16).forEach(i -> input[i] *= factor);
    assertThat(Precision.needed(CONV, weights)).isEqualTo(Precision.EIGHT_BITS);
    assertThat(Precision.needed(CONV, weights, List.of(input))).isEqualTo(needed);
  }
}
