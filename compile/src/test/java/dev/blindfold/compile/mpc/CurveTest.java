package dev.blindfold.compile.mpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CurveTest {
  private static double silu(double x) {
    return x / (1 + Math.exp(-x));
  }

  private static Optional<Curve> fit(DoubleUnaryOperator function, double reach, double usual) {
    return Curve.fit(
        points -> {
          float[] values = new float[points.length];
          IntStream.range(0, points.length)
              .forEach(i -> values[i] = (float) function.applyAsDouble(points[i]));
          return values;
        },
        reach,
        usual);
  }

  /** What the gates give on average. */
  private static double at(Curve curve, double x) {
    double place =
        (Math.clamp(x, curve.low(), curve.high()) - curve.low())
            / (curve.high() - curve.low())
            * (curve.heights().length - 1);
    return curve.slope() * Math.max(0, x - curve.low())
        + IntStream.range(0, curve.heights().length)
            .mapToDouble(knot ->
                Math.max(0, 1 - Math.abs(place - knot))
                    * (curve.heights()[knot] + curve.rises()[knot] * (place - knot)))
            .sum();
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.01, 3, 40, 1e5})
  void theBendStaysSharpWhateverTheRange(double reach) {
    List<DoubleUnaryOperator> functions =
        List.of(
            CurveTest::silu,
            Math::tanh,
            x -> x * Math.clamp(x + 3, 0, 6) / 6,
            x -> silu(50 * x) / 50);
    for (DoubleUnaryOperator function : functions) {
      double usual = function.applyAsDouble(reach / 4);
      Curve curve = fit(function, reach, usual).orElseThrow();
      for (double size = reach; size > reach * 1e-7; size /= 1.1) {
        for (double x : new double[] {-size, size}) {
          assertThat(at(curve, x))
              .isCloseTo(
                  function.applyAsDouble(x), within(0.003 * Math.min(usual, 4) + 1e-4 * size));
        }
      }
    }
  }

  @Test
  void aLayerThatNeverLeavesTheBendNeedsNoLine() {
    assertThat(fit(CurveTest::silu, 4, 1).orElseThrow().slope()).isZero();
    assertThat(fit(CurveTest::silu, 400, 1).orElseThrow().slope()).isCloseTo(1, within(1e-4));
  }

  @Test
  void whatNoSplineFitsIsRefused() {
    assertThat(fit(x -> Math.sin(100 * x), 50, 1)).isEmpty();
    assertThat(fit(Math::sqrt, 50, 1)).isEmpty();
    assertThat(fit(x -> 1 / x, 50, 1)).isEmpty();
  }
}
