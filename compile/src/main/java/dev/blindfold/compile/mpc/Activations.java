package dev.blindfold.compile.mpc;

import dev.blindfold.core.mpc.Gate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds from gates what is neither linear nor a clamp. Each result is wide, and its reader shifts
 * it down.
 */
record Activations(ProgramBuilder program) {
  private static final int BITS = Gate.MAX_BITS;

  /** A place along a spline; a finer one would leave too few bits for the slopes. */
  private static final int PLACE_BITS = 14;

  /**
   * A spline's values span at most 2 to this power, which leaves room for each channel's own
   * factor.
   */
  private static final int SPLINE_BITS = 27;

  Shares curve(Deferred input, Curve curve) {
    Channels channels = input.pooledChannels();
    if (curve.slope() == 0) {
      return spline(input, curve);
    }
    Shares floored =
        Scales.gated(program, input.clamped(curve.low(), Double.POSITIVE_INFINITY), BITS);
    return sum(
        List.of(floored.times(Profile.of(curve.slope()))),
        spline(Deferred.of(floored, channels, input.range()), curve),
        -curve.slope() * curve.low(),
        channels);
  }

  private Shares spline(Deferred input, Curve curve) {
    Shares place = Scales.place(program, input.clamped(curve.low(), curve.high()), PLACE_BITS);
    double largest =
        Arrays.stream(curve.heights()).map(Math::abs).max().orElseThrow()
            + Arrays.stream(curve.rises()).map(Math::abs).max().orElseThrow();
    // It shares a sum with the line, which must fit too.
    double line = Math.abs(curve.slope()) * input.bounds().span(input.summed());
    double unit =
        Float.MIN_NORMAL
            + Math.max(Math.scalb(largest, -SPLINE_BITS), 1.2 * (largest + line) / Gate.LIMIT);
    return program.spline(
        place,
        PLACE_BITS,
        Arrays.stream(curve.heights())
            .mapToInt(height -> (int) Math.round(height / unit))
            .toArray(),
        Arrays.stream(curve.rises())
            .mapToInt(rise -> (int) Math.round(Math.scalb(rise / unit, -PLACE_BITS)))
            .toArray(),
        unit);
  }

  /** slope × x + (1 − slope) × ReLU(x). */
  Shares leaky(Deferred input, Profile slopes) {
    Channels channels = input.pooledChannels();
    Shares x = Scales.narrow(program, input, BITS);
    Shares positive =
        Scales.gated(
            program,
            Deferred.of(x, channels, input.range()).clamped(0, Double.POSITIVE_INFINITY),
            BITS);
    return sum(
        List.of(x.times(slopes), positive.times(slopes.map(slope -> 1 - slope))),
        null,
        0,
        channels);
  }

  /**
   * The sum of these and a constant, in each channel's finest unit. The {@code wide} part has too
   * many bits for a rounded factor, so every unit divides its own.
   */
  private Shares sum(
      List<Shares> parts, @Nullable Shares wide, double constant, Channels channels) {
    List<Shares> all = Stream.concat(parts.stream(), Stream.ofNullable(wide)).toList();
    int size = all.getFirst().size();
    Deferred sum =
        Deferred.sum(
            all.stream().<Term>map(Term.Plain::new).toList(),
            Profile.of(constant),
            channels,
            size,
            new double[channels.count()]);
    double[] units = channels.reduce(size, sum.bounds()::spanAt, Math::max);
    for (int c = 0; c < units.length; c++) {
      double least = Double.MIN_NORMAL + 1.05 * units[c] / Gate.LIMIT;
      units[c] =
          wide == null
              ? least
              : wide.unit().at(0)
                  / Math.clamp(Math.floor(wide.unit().at(0) / least), 1, Gate.LIMIT);
    }
    return program.sum(sum, units, _ -> 0).orElseThrow(Scales::unscalable);
  }
}
