package dev.blindfold.compile.mpc;

import dev.blindfold.compile.linear.LinearLayer;
import dev.blindfold.compile.linear.Precision;
import dev.blindfold.core.Argmax;
import dev.blindfold.core.layer.IntegerLayer;
import dev.blindfold.core.layer.LinearShape;
import dev.blindfold.core.mpc.Gate;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * A linear layer of a value. The sum that it is part of has the layer's channels.
 *
 * @param weights for the source's integers, so with each input channel's unit folded in
 * @param twoPasses whether 8 bits would harm it, so that a second layer makes up for the first
 *     one's rounding
 * @param heavy whether one sum has too few bits for both passes, so that the second gets a finer
 *     unit and is shifted
 */
record LayerTerm(
    Shares source, LinearShape shape, double[] weights, boolean twoPasses, boolean heavy)
    implements Term {
  private static final int LARGEST_WEIGHT = 127;
  private static final int FEWEST_BITS = 10;

  /**
   * What a second pass must be able to add to the weights, if it is to share the first one's sum.
   */
  private static final int SPARE_BITS = 3;

  /** A shifted second pass gains about seven bits, and the inputs get these of them. */
  private static final int GAINED_BITS = 2;

  /** The source's unit must be steady within each of the layer's input channels. */
  static LayerTerm of(LinearLayer layer, Shares source, boolean wide) {
    LinearShape shape = layer.shape();
    float[] plain = layer.weights();
    double[] weights = new double[plain.length];
    int taps = shape.window().taps();
    int fanIn = shape.fanIn();
    for (int kernel = 0; kernel < weights.length; kernel += taps) {
      double unit =
          source
              .unit()
              .at(
                  (shape.firstInput(kernel / fanIn) + kernel % fanIn / taps)
                      * shape.window().inputs());
      for (int i = kernel; i < kernel + taps; i++) {
        weights[i] = plain[i] * unit;
      }
    }
    // The judgement takes inputs to be of about 1, and these are about a sixteenth of their span.
    double typical = source.span() / 16;
    float[] judged = new float[weights.length];
    for (int i = 0; i < judged.length; i++) {
      judged[i] = (float) (weights[i] * typical);
    }
    return new LayerTerm(
        source,
        shape,
        weights,
        wide || Precision.needed(shape, judged) != Precision.EIGHT_BITS,
        roomForInputs(layer) < source.bits() + SPARE_BITS);
  }

  /** How many bits the layer's inputs should have. */
  static int inputBits(LinearLayer layer, boolean wide) {
    return Math.clamp(roomForInputs(layer) + (wide ? GAINED_BITS : 0), FEWEST_BITS, Gate.MAX_BITS);
  }

  /** The bits that 8-bit weights leave. */
  private static int roomForInputs(LinearLayer layer) {
    int fanIn = layer.shape().fanIn();
    float[] weights = layer.weights();
    double heaviest = 1;
    for (int from = 0; from < weights.length; from += fanIn) {
      DoubleSummaryStatistics sizes =
          IntStream.range(from, from + fanIn)
              .mapToDouble(i -> Math.abs(weights[i]))
              .summaryStatistics();
      // Inputs have one sign, or half of the range on each side, so about half of the weights
      // count.
      heaviest += sizes.getMax() > 0 ? LARGEST_WEIGHT * sizes.getSum() / sizes.getMax() / 2 : 0;
    }
    return Math.getExponent(0.8 * Gate.LIMIT * layer.shape().outChannels() / heaviest);
  }

  @Override
  public double[] naturalUnits(Channels channels) {
    return Arrays.stream(steps(weights))
        .map(step -> twoPasses ? step / LARGEST_WEIGHT : step)
        .toArray();
  }

  /** For each channel, the most that one input alone can add. */
  double[] largestProducts() {
    double span = source.span();
    return Arrays.stream(steps(weights)).map(step -> step * LARGEST_WEIGHT * span).toArray();
  }

  private double[] steps(double[] values) {
    int fanIn = shape.fanIn();
    return IntStream.range(0, shape.outChannels())
        .mapToDouble(o ->
            Arrays.stream(values, o * fanIn, (o + 1) * fanIn).map(Math::abs).max().orElseThrow()
                / LARGEST_WEIGHT)
        .toArray();
  }

  @Override
  public Term times(double[] factors, Channels channels) {
    int fanIn = shape.fanIn();
    double[] scaled = new double[weights.length];
    Arrays.setAll(scaled, i -> weights[i] * factors[i / fanIn]);
    return new LayerTerm(source, shape, scaled, twoPasses, heavy);
  }

  @Override
  public Bounds bounds() {
    return bounds(i -> weights[i]);
  }

  /** Padding is zero, so zero counts as a value of every input. */
  private Bounds bounds(IntToDoubleFunction weight) {
    Channels inputs = Channels.ofInput(shape);
    double[] least = inputs.reduce(source.size(), i -> Math.min(0, source.low().at(i)), Math::min);
    double[] most = inputs.reduce(source.size(), i -> Math.max(0, source.high().at(i)), Math::max);
    double[] low = new double[shape.outChannels()];
    double[] high = new double[shape.outChannels()];
    int taps = shape.window().taps();
    for (int o = 0, at = 0; o < low.length; o++) {
      for (int c = shape.firstInput(o), end = c + shape.fanIn() / taps; c < end; c++) {
        for (int tap = 0; tap < taps; tap++) {
          double w = weight.applyAsDouble(at++);
          low[o] += Math.min(w * least[c], w * most[c]);
          high[o] += Math.max(w * least[c], w * most[c]);
        }
      }
    }
    Channels outputs = Channels.ofOutput(shape);
    return new Bounds(new Profile(outputs, low)::at, new Profile(outputs, high)::at);
  }

  @Override
  public List<Fixed> fix(double[] units, Channels channels) {
    double[] left = weights.clone();
    Fixed first = takeEightBits(left, units, 0, channels);
    return twoPasses
        ? List.of(
            first, takeEightBits(left, units, heavy ? cut(left, units, channels) : 0, channels))
        : List.of(first);
  }

  /**
   * How many bits finer than the sum's the unit of these weights can be, with room for their own
   * rounding.
   */
  private int cut(double[] left, double[] units, Channels channels) {
    Bounds bounds = bounds(i -> left[i]);
    double most =
        IntStream.range(0, units.length)
            .mapToDouble(o ->
                Math.max(
                        -bounds.low().applyAsDouble(o * channels.run()),
                        bounds.high().applyAsDouble(o * channels.run()))
                    / units[o])
            .max()
            .orElseThrow();
    return Math.clamp(Math.getExponent(0.8 * Gate.LIMIT / (1 + most)), 0, Byte.SIZE);
  }

  /** Leaves the rounding errors in {@code left}. */
  private Fixed takeEightBits(double[] left, double[] sumUnits, int cut, Channels channels) {
    double[] units = Arrays.stream(sumUnits).map(unit -> Math.scalb(unit, -cut)).toArray();
    double[] factors = steps(left);
    Arrays.setAll(factors, o -> Math.max(1, Math.ceil(factors[o] / units[o] - 1e-6)));
    byte[] integers = new byte[left.length];
    int taps = shape.window().taps();
    int fanIn = shape.fanIn();
    for (int kernel = 0; kernel < left.length; kernel += taps) {
      roundKernel(
          left, integers, kernel, kernel + taps, factors[kernel / fanIn] * units[kernel / fanIn]);
    }
    Profile perChannel = new Profile(channels, factors);
    return new Fixed(
        source,
        new IntegerLayer(shape, integers, new float[0], new float[0]),
        perChannel,
        bounds(i -> integers[i]).times(perChannel::at),
        cut);
  }

  /**
   * Neighbouring inputs are alike, so the errors of one kernel should cancel: those nearest to a
   * half round the other way until they do.
   */
  private static void roundKernel(double[] left, byte[] integers, int from, int to, double step) {
    double error = 0;
    for (int i = from; i < to; i++) {
      integers[i] = (byte) Math.round(left[i] / step);
      left[i] -= integers[i] * step;
      error += left[i] / step;
    }
    int sign = error > 0 ? 1 : -1;
    for (long flips = Math.round(Math.abs(error) - 1e-9); flips > 0; flips--) {
      int i = from + Argmax.of(to - from, tap -> sign * left[from + tap]);
      if (Math.abs(integers[i] + sign) <= LARGEST_WEIGHT) {
        integers[i] += (byte) sign;
        left[i] -= sign * step;
      }
    }
  }
}
