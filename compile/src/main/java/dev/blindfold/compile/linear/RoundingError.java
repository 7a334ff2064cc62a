package dev.blindfold.compile.linear;

import dev.blindfold.core.layer.IntegerLayer;
import dev.blindfold.core.layer.LinearShape;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What is lost when integer layers stand for float weights. Each test compares, for every output
 * channel, the error's length with the signal's, as if the inputs were independent.
 */
final class RoundingError {
  /** Trained networks lose 1% to 5% in their worst channel. */
  private static final double HARMFUL = 0.1;

  /** Weights this far below the largest, and below 1, are taken to have decayed in training. */
  private static final double DECAYED = 1e-2;

  /** A channel this far below the loudest is dead. */
  private static final double DEAD = 1e-6;

  private static final int LEVELS = 128;

  private final float[] weights;
  private final IntegerLayer[] parts;
  private final LinearShape shape;
  private final int fanIn;

  RoundingError(float[] weights, List<IntegerLayer> parts) {
    this.weights = weights;
    this.parts = parts.toArray(IntegerLayer[]::new);
    this.shape = this.parts[0].shape();
    this.fanIn = shape.fanIn();
  }

  /** The lengths of one output channel's error and signal. */
  private record Channel(double error, double signal) {}

  /** Each weight, less what stands for it. */
  float[] all() {
    float[] errors = new float[weights.length];
    for (int i = 0; i < errors.length; i++) {
      errors[i] = (float) error(i / fanIn, i);
    }
    return errors;
  }

  /**
   * Whether a channel would be mostly error if the inputs of its largest weights were silent. With
   * a few of them silent, this holds at any scale. With most of them silent, a sparse trained layer
   * has only decayed weights left, so the error must also be large for inputs of about 1.
   */
  boolean harmsSmallWeights() {
    int few = Math.max(Math.ceilDiv(fanIn, 32), Math.min(fanIn / 4, 8));
    List<Levels> levels = channels().mapToObj(this::levels).toList();
    double largest = channels().mapToDouble(o -> parts[0].scales()[o] * 127.0).max().orElseThrow();
    return harmful(
            levels.stream().map(one -> one.without(few)).toList(), DECAYED * Math.min(1, largest))
        || harmful(levels.stream().map(one -> one.without(fanIn - fanIn / 4 - 1)).toList(), 1);
  }

  /** Whether a channel is mostly error on these inputs, with their own rounding counted. */
  boolean harms(List<float[]> inputs) {
    int plane = shape.window().inputs();
    double[] power = new double[shape.inChannels()];
    double[] rounding = new double[shape.inChannels()];
    int limit = parts[0].limit();
    for (float[] x : inputs) {
      double step =
          IntStream.range(0, x.length).mapToDouble(i -> Math.abs(x[i])).max().orElse(0) / limit;
      for (int i = 0; step > 0 && i < x.length; i++) {
        power[i / plane % power.length] += (double) x[i] * x[i];
        double lost = x[i] - step * Math.rint(x[i] / step);
        rounding[i / plane % power.length] += lost * lost;
      }
    }
    List<Channel> channels = channels().mapToObj(o -> weighted(o, power, rounding)).toList();
    return harmful(
        channels, DEAD * channels.stream().mapToDouble(Channel::signal).max().orElseThrow());
  }

  private Channel weighted(int o, double[] power, double[] rounding) {
    int taps = shape.window().taps();
    double error = 0;
    double signal = 0;
    for (int i = o * fanIn, c = shape.firstInput(o); i < (o + 1) * fanIn; c++) {
      for (int end = i + taps; i < end; i++) {
        double lost = error(o, i);
        double square = (double) weights[i] * weights[i];
        error += lost * lost * power[c] + square * rounding[c];
        signal += square * power[c];
      }
    }
    return new Channel(Math.sqrt(error), Math.sqrt(signal));
  }

  /** A nearly dead channel is held to the layer's typical signal, or to {@code least}. */
  private static boolean harmful(List<Channel> channels, double least) {
    double[] signals = channels.stream().mapToDouble(Channel::signal).sorted().toArray();
    double floor = Math.max(least, signals[signals.length / 2]);
    return channels.stream().anyMatch(one -> one.error > HARMFUL * Math.max(one.signal, floor));
  }

  /** Sums over one channel's weights, by the magnitude that they round to: cheaper than a sort. */
  private record Levels(int[] counts, double[] sums, double[] squares, double[] errors) {
    /** What is left when the largest weights are gone, at most {@code silent} of them. */
    Channel without(int silent) {
      int kept = LEVELS;
      for (int gone = 0; kept > 1 && gone + counts[kept - 1] <= silent; ) {
        gone += counts[--kept];
      }
      int count = Arrays.stream(counts, 0, kept).sum();
      // What many weights have in common says nothing about an input whose mean is zero.
      double common = count < 8 ? 0 : Math.pow(Arrays.stream(sums, 0, kept).sum(), 2) / count;
      return new Channel(
          Math.sqrt(Arrays.stream(errors, 0, kept).sum()),
          Math.sqrt(Math.max(0, Arrays.stream(squares, 0, kept).sum() - common)));
    }
  }

  private Levels levels(int o) {
    Levels levels =
        new Levels(new int[LEVELS], new double[LEVELS], new double[LEVELS], new double[LEVELS]);
    for (int i = o * fanIn; i < (o + 1) * fanIn; i++) {
      int level = Math.abs(parts[0].weights()[i]);
      double lost = error(o, i);
      levels.counts[level]++;
      levels.sums[level] += weights[i];
      levels.squares[level] += (double) weights[i] * weights[i];
      levels.errors[level] += lost * lost;
    }
    return levels;
  }

  private double error(int o, int i) {
    double rest = weights[i];
    for (IntegerLayer part : parts) {
      rest -= (double) part.weights()[i] * part.scales()[o];
    }
    return rest;
  }

  private IntStream channels() {
    return IntStream.range(0, shape.outChannels());
  }
}
