package dev.blindfold.compile.mpc;

import dev.blindfold.core.mpc.Gate;
import java.util.DoubleSummaryStatistics;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A smooth activation in the form that the gates compute: level below {@code low}, a spline up to
 * {@code high}, and a straight line beyond. The spline holds the function less that line, taken
 * from {@code low} on.
 *
 * @param slope the line's; 0 if the function levels out, or if its layer never gets that far
 * @param heights at knots from {@code low} to {@code high}
 * @param rises each knot's, over the way to the next
 */
record Curve(double low, double high, double slope, double[] heights, double[] rises) {
  /** Errors are held to these shares of a usual result, well below that of 8-bit weights. */
  private static final double TAIL_ERROR = 1 / 4000.0;

  private static final double FIT_ERROR = 1 / 2000.0;
  private static final double UNUSABLE_ERROR = 1 / 40.0;

  /** A float's own rounding, which far along a line is more than the tail's error. */
  private static final double ROUNDING = 1e-5;

  private static final int NEAR = 32;
  private static final int POINTS_PER_OCTAVE = 512;
  private static final int OCTAVES = 24;
  private static final int POINTS_PER_GAP = 16;

  /**
   * With the fewest knots that will do, or nothing if none will.
   *
   * @param reach the largest size that the function's input must be able to have
   * @param usual the size of its results
   */
  static Optional<Curve> fit(UnaryOperator<float[]> function, double reach, double usual) {
    Tails tails = Tails.of(function, reach, usual);
    // An unusually large result must not make the bend coarse.
    double scale = Math.min(usual, tails.height / 2);
    // Far out, a float's rounding would hide where the bend ends.
    tails = Tails.of(function, Math.min(reach, NEAR * Math.max(-tails.low, tails.high)), scale);
    for (int bits = Gate.MIN_KNOT_BITS; ; bits++) {
      Fitted fitted = fit(function, tails, 1 << bits);
      if (fitted.error <= FIT_ERROR * scale || bits == Gate.MAX_KNOT_BITS) {
        return fitted.error <= UNUSABLE_ERROR * scale + Float.MIN_NORMAL
            ? Optional.of(fitted.curve)
            : Optional.empty();
      }
    }
  }

  /**
   * Where the function bends.
   *
   * @param first the level that it has below the bend; {@code last} is that above it, less the line
   * @param height how far apart its values lie within the bend
   */
  private record Tails(
      double low, double high, double slope, double first, double last, double height) {
    static Tails of(UnaryOperator<float[]> function, double reach, double scale) {
      int half = POINTS_PER_OCTAVE * OCTAVES;
      int end = 2 * half;
      float[] x = new float[end + 1];
      for (int i = 0; i < half; i++) {
        x[end - i] = (float) (reach * Math.pow(2, -i / (double) POINTS_PER_OCTAVE));
        x[i] = -x[end - i];
      }
      float[] y = function.apply(x);
      int halfway = end - POINTS_PER_OCTAVE;
      double rise = (double) y[end] - y[halfway];
      double slope = Math.abs(rise) <= TAIL_ERROR * scale ? 0 : rise / (x[end] - x[halfway]);
      IntPredicate level = i -> Math.abs(y[i] - y[0]) <= TAIL_ERROR * scale;
      IntPredicate straight =
          i ->
              Math.abs((double) y[i] - y[end] - slope * ((double) x[i] - x[end]))
                  <= TAIL_ERROR * scale + ROUNDING * Math.abs(y[i]);
      int from = 0;
      while (from < end && level.test(from + 1)) {
        from++;
      }
      int to = end;
      while (to > 0 && straight.test(to - 1)) {
        to--;
      }
      // The two overlap at a corner that is sharper than the error allowed.
      int first = Math.min(Math.min(from, to), end - 1);
      int last = Math.max(Math.max(from, to), first + 1);
      // A line costs a gate more, which does not pay if it is short.
      boolean line = slope == 0 || last < halfway;
      from = first;
      to = line ? last : end;
      DoubleSummaryStatistics within =
          IntStream.rangeClosed(from, to).mapToDouble(i -> y[i]).summaryStatistics();
      return new Tails(
          x[from],
          x[to],
          line ? slope : 0,
          y[0],
          y[end] - (line ? slope * ((double) x[end] - x[from]) : 0),
          within.getMax() - within.getMin());
    }
  }

  /** The {@code error} is the root mean square around the worst knot. */
  private record Fitted(Curve curve, double error) {}

  /**
   * The gate uses a knot's line as far as both neighbours, the less often the further away, so the
   * least squares are weighted so. An end takes its tail's level, since every input beyond it lands
   * there.
   */
  private static Fitted fit(UnaryOperator<float[]> function, Tails tails, int knots) {
    float[] x = new float[(knots - 1) * POINTS_PER_GAP + 1];
    for (int i = 0; i < x.length; i++) {
      x[i] = (float) (tails.low + (tails.high - tails.low) * i / (x.length - 1));
    }
    float[] y = function.apply(x);
    double[] heights = new double[knots];
    double[] rises = new double[knots];
    double worst = 0;
    for (int knot = 0; knot < knots; knot++) {
      int centre = knot * POINTS_PER_GAP;
      IntToDoubleFunction value = i -> y[i] - tails.slope * (x[i] - tails.low);
      IntToDoubleFunction away = i -> (i - centre) / (double) POINTS_PER_GAP;
      ToDoubleFunction<IntToDoubleFunction> mean =
          numbers ->
              IntStream.range(
                          Math.max(0, centre - POINTS_PER_GAP),
                          Math.min(x.length, centre + POINTS_PER_GAP))
                      .mapToDouble(
                          i -> (1 - Math.abs(away.applyAsDouble(i))) * numbers.applyAsDouble(i))
                      .sum()
                  / POINTS_PER_GAP;
      double height =
          knot == 0 ? tails.first : knot == knots - 1 ? tails.last : mean.applyAsDouble(value);
      double rise =
          mean.applyAsDouble(i -> away.applyAsDouble(i) * (value.applyAsDouble(i) - height))
              / mean.applyAsDouble(i -> Math.pow(away.applyAsDouble(i), 2));
      heights[knot] = height;
      rises[knot] = rise;
      worst =
          Math.max(
              worst,
              mean.applyAsDouble(i ->
                  Math.pow(value.applyAsDouble(i) - height - rise * away.applyAsDouble(i), 2)));
    }
    return new Fitted(
        new Curve(tails.low, tails.high, tails.slope, heights, rises), Math.sqrt(worst));
  }
}
