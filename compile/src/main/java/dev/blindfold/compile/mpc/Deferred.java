package dev.blindfold.compile.mpc;

import dev.blindfold.core.layer.Window;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A value that has been described and not yet computed: a sum, then max pools, then a clamp.
 * Putting it off lets one gate do all three in the unit that its reader needs, and lets pools come
 * before a ReLU, which is a quarter of the work.
 *
 * @param summed the sum's size; {@code size} is that after the pools
 * @param range for each channel, the size that the sum must be able to reach
 * @param floor the clamp's, or infinite; likewise {@code ceiling}
 */
record Deferred(
    List<Term> terms,
    Profile bias,
    Channels channels,
    int summed,
    double[] range,
    List<Window> pools,
    int size,
    double floor,
    double ceiling) {
  static Deferred sum(List<Term> terms, Profile bias, Channels channels, int size, double[] range) {
    return new Deferred(
        terms,
        bias,
        channels,
        size,
        range,
        List.of(),
        size,
        Double.NEGATIVE_INFINITY,
        Double.POSITIVE_INFINITY);
  }

  static Deferred of(Shares shares, Channels channels, double[] range) {
    return sum(List.of(new Term.Plain(shares)), Profile.of(0), channels, shares.size(), range);
  }

  boolean isClamped() {
    return floor > Double.NEGATIVE_INFINITY;
  }

  boolean isSum() {
    return !isClamped() && pools.isEmpty();
  }

  boolean hasLayers() {
    return terms.stream().anyMatch(LayerTerm.class::isInstance);
  }

  /** The value that it is, apart from any pools, if that needs no arithmetic. */
  Optional<Shares> plain() {
    return terms.size() == 1
            && terms.getFirst() instanceof Term.Plain(Shares shares)
            && !isClamped()
            && bias.stream().allMatch(term -> term == 0)
        ? Optional.of(shares)
        : Optional.empty();
  }

  /** The channels, as they lie after the pools. */
  Channels pooledChannels() {
    return channels.count() == 1
        ? channels
        : new Channels((int) ((long) channels.run() * size / summed), channels.count());
  }

  Term.Bounds bounds() {
    return terms.stream()
        .map(Term::bounds)
        .reduce(new Term.Bounds(bias::at, bias::at), Term.Bounds::plus);
  }

  Deferred clamped(double low, double high) {
    return between(Math.clamp(floor, low, high), Math.clamp(ceiling, low, high));
  }

  Deferred withTerms(List<Term> others) {
    return new Deferred(others, bias, channels, summed, range, pools, size, floor, ceiling);
  }

  Deferred withCeiling(double high) {
    return between(floor, high);
  }

  private Deferred between(double low, double high) {
    return new Deferred(terms, bias, channels, summed, range, pools, size, low, high);
  }

  Deferred pooled(Window window) {
    return new Deferred(
        terms,
        bias,
        channels,
        summed,
        range,
        Stream.concat(pools.stream(), Stream.of(window)).toList(),
        size / window.inputs() * window.outputs(),
        floor,
        ceiling);
  }

  /** Whether {@link #scaled} can take these into the sum. */
  boolean absorbs(Profile factors, Profile terms) {
    return !isClamped()
        && factors.isSteadyIn(pooledChannels(), size)
        && terms.isSteadyIn(pooledChannels(), size)
        && (pools.isEmpty() || factors.stream().allMatch(factor -> factor > 0));
  }

  Deferred scaled(Profile factors, Profile added, double[] newRange) {
    double[] factor = pooledChannels().reduce(size, factors::at, Math::max);
    double[] term = pooledChannels().reduce(size, added::at, Math::max);
    return new Deferred(
        terms.stream().map(each -> each.times(factor, channels)).toList(),
        Profile.of(summed, i -> bias.at(i) * factor[channels.at(i)] + term[channels.at(i)]),
        channels,
        summed,
        newRange,
        pools,
        size,
        floor,
        ceiling);
  }

  /** With one unit for all of it. It must have no layers. */
  Deferred asOneChannel() {
    return new Deferred(
        terms,
        bias,
        Channels.ONE,
        summed,
        new double[] {Arrays.stream(range).max().orElseThrow()},
        pools,
        size,
        floor,
        ceiling);
  }
}
