package dev.blindfold.compile.mpc;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.layer.Window;
import dev.blindfold.core.mpc.Gate;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Chooses the unit in which a sum is computed. It must be coarse enough that no input overflows 30
 * bits, and that the gate saturates only beyond each channel's range; and fine enough that the
 * weights keep their 8 bits.
 */
final class Scales {
  /**
   * Rounding can make the weights a little heavier, and then the units are tried again this much
   * coarser.
   */
  private static final double[] MARGINS = {1.03, 1.15, 1.5, 3, 10};

  /** The share of channels that may lose a little, so that they do not cost all the others. */
  private static final double ODD_SHARE = 0.1;

  /** A wider value leaves too few bits for its factor in a sum. */
  private static final int SCALABLE_BITS = 20;

  /** Bounds this much wider than the range waste too many bits for a mere shift. */
  private static final double LOOSE = 2;

  private static final double TINY = 1e-30;

  private final ProgramBuilder program;
  private final Deferred value;
  private final double[] natural;
  private final double[] range;
  private final double[] low;
  private final double[] high;

  private Scales(ProgramBuilder program, Deferred given) {
    this.program = program;
    this.value =
        given.withTerms(
            given.terms().stream()
                .map(term ->
                    term instanceof Term.Plain(Shares shares)
                        ? new Term.Plain(shifted(program, shares, SCALABLE_BITS))
                        : term)
                .toList());
    Channels channels = value.channels();
    List<double[]> all =
        value.terms().stream()
            .filter(term -> term instanceof LayerTerm == value.hasLayers())
            .map(term -> term.naturalUnits(channels))
            .toList();
    natural = each(c -> all.stream().mapToDouble(units -> units[c]).max().orElseThrow());
    // Even where no sample showed it, any one input of a layer may reach an eighth of its own
    // limit.
    range = value.range().clone();
    for (Term term : value.terms()) {
      if (term instanceof LayerTerm layer) {
        double[] products = layer.largestProducts();
        Arrays.setAll(range, c -> Math.max(range[c], products[c] / 8));
      }
    }
    Term.Bounds bounds = value.bounds();
    low = channels.reduce(value.summed(), bounds.low(), Math::min);
    high = channels.reduce(value.summed(), bounds.high(), Math::max);
  }

  /** Computes a value as integers that span at most about 2^bits. */
  static Shares narrow(ProgramBuilder program, Deferred value, int bits) {
    Optional<Shares> ready =
        value
            .plain()
            .filter(shares ->
                shares.span() <= 2 << bits || (value.pools().isEmpty() && isTight(shares, value)))
            .filter(shares ->
                value.pools().isEmpty()
                    || (shares.unit().stream().allMatch(unit -> unit > 0)
                        && shares.unit().isSteadyIn(value.channels(), shares.size())));
    return ready
        .map(shares ->
            shares.span() <= 2 << bits
                ? pool(program, shares, value)
                : shifted(program, shares, bits))
        .orElseGet(() -> gated(program, value, bits));
  }

  /** Whether most channels need about all of the value's span. */
  private static boolean isTight(Shares shares, Deferred value) {
    double span = shares.span();
    double[] units =
        value.channels().reduce(shares.size(), i -> Math.abs(shares.unit().at(i)), Math::max);
    return 2
            * IntStream.range(0, units.length)
                .filter(c -> span * units[c] <= LOOSE * 2 * value.range()[c])
                .count()
        >= units.length;
  }

  private static Shares shifted(ProgramBuilder program, Shares shares, int bits) {
    int cut = shares.bits() - bits;
    return cut > 0 ? program.shift(shares, cut) : shares;
  }

  /** The same through a gate, which gives each of the value's channels one unit. */
  static Shares gated(ProgramBuilder program, Deferred value, int bits) {
    Scales scales = new Scales(program, value);
    return Double.isFinite(value.ceiling())
        ? program.shifted(
            scales.clipped(bits),
            Profile.of(Math.rint(Math.scalb(value.floor() / scales.gap(), bits))))
        : scales.open(bits);
  }

  /** How far a value lies from its floor to its ceiling, from 0 to 2^bits. */
  static Shares place(ProgramBuilder program, Deferred value, int bits) {
    return new Scales(program, value).clipped(bits);
  }

  /** Computes the answer, which needs no gate unless it is clamped or pooled. */
  static Shares answer(ProgramBuilder program, Deferred value) {
    if (!value.isSum()) {
      return narrow(program, value, Gate.MAX_BITS);
    }
    Scales scales = new Scales(program, value);
    return scales.fit(
        margin ->
            scales.each(c -> scales.dividingNatural(c, margin * scales.worst(c) / Gate.LIMIT)),
        _ -> 0);
  }

  /**
   * With no ceiling, the gate may saturate anywhere beyond the range. With no floor, zero is the
   * middle.
   */
  private Shares open(int bits) {
    boolean signed = !value.isClamped();
    double floor = signed ? 0 : value.floor();
    double[] span =
        each(c ->
            TINY
                + (signed
                    ? 2 * Math.min(range[c], worst(c))
                    : Math.max(0, Math.min(range[c], high[c]) - floor)));
    double[] reach = each(c -> worst(c) + (signed ? span[c] / 2 : Math.abs(floor)));
    double odd = value.hasLayers() ? ODD_SHARE : 0;
    double keepingWeights = quantile(each(c -> natural[c] > 0 ? span[c] / natural[c] : 0), 1 - odd);
    double[] keepingRange =
        each(c -> span[c] > TINY ? Gate.LIMIT * span[c] / reach[c] : Gate.LIMIT);
    // Two passes can use a finer unit than any sum allows, and a higher top would only waste the
    // result's bits.
    if (value.terms().stream()
        .anyMatch(term -> term instanceof LayerTerm layer && layer.twoPasses())) {
      keepingWeights = Math.min(keepingWeights, quantile(keepingRange, 0.5) / 2);
    }
    int top =
        Math.clamp(
            Math.max(
                Math.getExponent(keepingWeights) + 1,
                Math.getExponent(quantile(keepingRange, ODD_SHARE)) - 1),
            Math.max(Gate.MIN_TOP, bits),
            Gate.MAX_TOP);
    Shares sum =
        fit(
            margin ->
                each(c ->
                    dividingNatural(
                        c, Math.max(Math.scalb(span[c], -top), margin * reach[c] / Gate.LIMIT))),
            unit -> signed ? 1 << (top - 1) : -floor / unit);
    Shares x = program.clamp(pool(program, sum, value), top, bits);
    return program.shifted(
        x,
        signed
            ? Profile.of(-(1 << (bits - 1)))
            : Profile.of(x.size(), i -> Math.rint(floor / x.unit().at(i))));
  }

  /** The gate must saturate at the ceiling itself, so only its shift is free. */
  private Shares clipped(int bits) {
    double span = gap();
    double reach = Arrays.stream(each(this::worst)).max().orElseThrow() + Math.abs(value.floor());
    int top = Math.min(Math.getExponent(Gate.LIMIT * span / reach / MARGINS[1]), Gate.MAX_TOP);
    double unit = Math.scalb(span, -top);
    Optional<Shares> sum =
        top < Math.max(Gate.MIN_TOP, bits)
                || (value.hasLayers()
                    && unit
                        > 2
                            * quantile(
                                each(c -> Math.max(natural[c], 2 * worst(c) / Gate.LIMIT)), 0.5))
            ? Optional.empty()
            : program.sum(value, each(_ -> unit), _ -> -value.floor() / unit);
    return sum.isEmpty()
        ? inTwoGates(bits, reach)
        : program.clamp(pool(program, sum.get(), value), top, bits);
  }

  private double gap() {
    return TINY + value.ceiling() - value.floor();
  }

  /**
   * A ceiling far below what the sum could reach: the first gate does the floor, and brings the
   * reach down.
   */
  private Shares inTwoGates(int bits, double reach) {
    double nearer = Math.scalb(reach, -Gate.MIN_TOP + 3);
    if (!value.hasLayers() && !(nearer > gap() && Double.isFinite(nearer))) {
      throw unscalable();
    }
    Shares floored =
        value.hasLayers()
            ? open(Gate.MAX_BITS)
            : gated(program, value.withCeiling(value.floor() + nearer), Gate.MAX_BITS);
    return place(
        program,
        Deferred.of(floored, Channels.ONE, new double[1]).clamped(value.floor(), value.ceiling()),
        bits);
  }

  private Shares fit(DoubleFunction<double[]> unitsWithMargin, DoubleUnaryOperator offsetInUnit) {
    for (double margin : MARGINS) {
      double[] units = unitsWithMargin.apply(margin);
      Optional<Shares> sum =
          program.sum(value, units, i -> offsetInUnit.applyAsDouble(units[value.channels().at(i)]));
      if (sum.isPresent()) {
        return sum.get();
      }
    }
    throw unscalable();
  }

  static BadInputException unscalable() {
    return new BadInputException(
        "the model cannot be imported: a layer's weights are not finite, or cannot be scaled to fit"
            + " 32-bit shares");
  }

  private static Shares pool(ProgramBuilder program, Shares sum, Deferred value) {
    Shares pooled = sum;
    for (Window window : value.pools()) {
      pooled = program.maxPool(pooled, window);
    }
    return pooled;
  }

  /** The finest unit from {@code least} up that goes into the natural one exactly, if any does. */
  private double dividingNatural(int c, double least) {
    double unit = Math.max(least, TINY);
    return unit < natural[c] ? natural[c] / Math.floor(natural[c] / unit) : unit;
  }

  private double worst(int c) {
    return Math.max(-low[c], high[c]);
  }

  private double[] each(IntToDoubleFunction number) {
    return IntStream.range(0, value.channels().count()).mapToDouble(number).toArray();
  }

  private static double quantile(double[] numbers, double share) {
    return Arrays.stream(numbers)
        .sorted()
        .toArray()[(int) Math.round(share * (numbers.length - 1))];
  }
}
