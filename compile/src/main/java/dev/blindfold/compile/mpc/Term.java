package dev.blindfold.compile.mpc;

import dev.blindfold.core.layer.IntegerLayer;
import dev.blindfold.core.mpc.Gate;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Part of a sum whose unit is still open. Every part must end up in the same one. */
interface Term {
  /** For each channel, the coarsest unit that loses nothing. */
  double[] naturalUnits(Channels channels);

  /** This part, times a factor that is steady within each of the sum's channels. */
  Term times(double[] factors, Channels channels);

  /** Bounds on the real value of each element. */
  Bounds bounds();

  /** The part in whole numbers of each channel's unit. */
  List<Fixed> fix(double[] units, Channels channels);

  record Bounds(IntToDoubleFunction low, IntToDoubleFunction high) {
    Bounds times(IntToDoubleFunction factor) {
      return new Bounds(
          i ->
              factor.applyAsDouble(i) * (factor.applyAsDouble(i) < 0 ? high : low).applyAsDouble(i),
          i ->
              factor.applyAsDouble(i)
                  * (factor.applyAsDouble(i) < 0 ? low : high).applyAsDouble(i));
    }

    /** How far apart an element's bounds and zero lie. */
    double spanAt(int element) {
      return Math.max(0, high.applyAsDouble(element)) - Math.min(0, low.applyAsDouble(element));
    }

    double span(int size) {
      return IntStream.range(0, size).mapToDouble(this::spanAt).max().orElseThrow();
    }

    Bounds plus(Bounds other) {
      return new Bounds(
          i -> low.applyAsDouble(i) + other.low.applyAsDouble(i),
          i -> high.applyAsDouble(i) + other.high.applyAsDouble(i));
    }
  }

  /**
   * Whole {@code factors} times the source, or times a layer of it; and bounds on that product,
   * which is then shifted right by {@code cut}.
   */
  record Fixed(
      Shares source, @Nullable IntegerLayer layer, Profile factors, Bounds bounds, int cut) {
    Bounds shiftedBounds() {
      return cut == 0
          ? bounds
          : new Bounds(
              i -> Math.floor(Math.scalb(bounds.low.applyAsDouble(i), -cut)),
              i -> Math.ceil(Math.scalb(bounds.high.applyAsDouble(i), -cut)));
    }

    /** Whether the product can enter the gate that shifts it. */
    boolean fits(int size) {
      return cut == 0
          || IntStream.range(0, size)
              .allMatch(i ->
                  Math.max(-bounds.low.applyAsDouble(i), bounds.high.applyAsDouble(i))
                      < Gate.LIMIT);
    }
  }

  /** A value as it is. */
  record Plain(Shares shares) implements Term {
    @Override
    public double[] naturalUnits(Channels channels) {
      return channels.reduce(shares.size(), i -> Math.abs(shares.unit().at(i)), Math::max);
    }

    @Override
    public Term times(double[] factors, Channels channels) {
      return new Plain(
          shares.withUnit(
              Profile.of(shares.size(), i -> shares.unit().at(i) * factors[channels.at(i)])));
    }

    @Override
    public Bounds bounds() {
      return integers().times(shares.unit()::at);
    }

    private Bounds integers() {
      return new Bounds(shares.low()::at, shares.high()::at);
    }

    @Override
    public List<Fixed> fix(double[] units, Channels channels) {
      Profile factors =
          Profile.of(shares.size(), i -> Math.rint(shares.unit().at(i) / units[channels.at(i)]));
      return List.of(new Fixed(shares, null, factors, integers().times(factors::at), 0));
    }
  }
}
