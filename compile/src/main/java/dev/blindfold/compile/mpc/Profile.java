package dev.blindfold.compile.mpc;

import dev.blindfold.core.mpc.Periodic;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** A number for each element of a value, kept as one for each of as few channels as will do. */
record Profile(Channels channels, double[] numbers) {
  static Profile of(double number) {
    return new Profile(Channels.ONE, new double[] {number});
  }

  static Profile of(int size, IntToDoubleFunction numbers) {
    double[] all =
        IntStream.range(0, size).mapToDouble(i -> numbers.applyAsDouble(i) + 0.0).toArray();
    int run = size;
    for (int i = 1; i < size && run > 1; i++) {
      if (all[i] != all[i - 1] && i % run != 0) {
        run = BigInteger.valueOf(run).gcd(BigInteger.valueOf(i)).intValue();
      }
    }
    int step = run;
    double[] runs = IntStream.range(0, size / run).mapToDouble(i -> all[i * step]).toArray();
    int count =
        IntStream.rangeClosed(1, runs.length)
            .filter(period ->
                runs.length % period == 0
                    && Arrays.equals(runs, period, runs.length, runs, 0, runs.length - period))
            .findFirst()
            .orElseThrow();
    return new Profile(
        count == 1 ? Channels.ONE : new Channels(run, count), Arrays.copyOf(runs, count));
  }

  double at(int element) {
    return numbers[channels.at(element)];
  }

  Profile map(DoubleUnaryOperator change) {
    return new Profile(channels, stream().map(change).toArray());
  }

  DoubleStream stream() {
    return Arrays.stream(numbers);
  }

  /** Whether it has one number within each of these channels. */
  boolean isSteadyIn(Channels others, int size) {
    return Arrays.equals(
        others.reduce(size, this::at, Math::min), others.reduce(size, this::at, Math::max));
  }

  /** The numbers, which must be whole, mod 2³². */
  Periodic periodic() {
    return new Periodic(channels.run(), stream().mapToInt(number -> (int) (long) number).toArray());
  }
}
