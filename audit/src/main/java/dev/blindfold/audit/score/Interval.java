package dev.blindfold.audit.score;

import java.util.Arrays;

/** An estimate and its 95% interval. */
public record Interval(double value, double low, double high) {
  static final double Z = 1.959964;

  /** A share of {@code count} trials, with Wilson's interval. */
  public static Interval share(double share, double count) {
    double centre = share + Z * Z / (2 * count);
    double reach = Z * Math.sqrt(share * (1 - share) / count + Z * Z / (4 * count * count));
    double scale = 1 + Z * Z / count;
    return new Interval(
        share, Math.max(0, (centre - reach) / scale), Math.min(1, (centre + reach) / scale));
  }

  public static Interval mean(double[] values) {
    return around(
        Arrays.stream(values).average().orElseThrow(),
        deviation(values) / Math.sqrt(values.length));
  }

  /** The median, between the order statistics that enclose it. */
  public static Interval median(double[] values) {
    double[] sorted = Arrays.stream(values).sorted().toArray();
    int last = sorted.length - 1;
    int low = (int) Math.max(0, Math.floor((sorted.length - Z * Math.sqrt(sorted.length)) / 2) - 1);
    return new Interval(
        (sorted[last / 2] + sorted[(last + 1) / 2]) / 2, sorted[low], sorted[last - low]);
  }

  static Interval around(double value, double standardError) {
    return new Interval(value, value - Z * standardError, value + Z * standardError);
  }

  Interval clipped(double least, double most) {
    return new Interval(value, Math.max(least, low), Math.min(most, high));
  }

  static double deviation(double[] values) {
    double mean = Arrays.stream(values).average().orElseThrow();
    return Math.sqrt(
        Arrays.stream(values).map(value -> (value - mean) * (value - mean)).sum()
            / Math.max(1, values.length - 1));
  }
}
