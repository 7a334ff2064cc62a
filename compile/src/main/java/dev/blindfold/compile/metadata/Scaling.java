package dev.blindfold.compile.metadata;

/**
 * A pixel becomes {@code (pixel / scale - mean) / std}.
 *
 * @param mean one value, or one for each channel in the network's order; likewise {@code std}
 */
public record Scaling(double scale, double[] mean, double[] std) {
  static Scaling of(double scale, double mean, double std) {
    return new Scaling(scale, new double[] {mean}, new double[] {std});
  }
}
