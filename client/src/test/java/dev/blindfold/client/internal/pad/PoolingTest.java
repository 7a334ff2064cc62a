package dev.blindfold.client.internal.pad;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.core.layer.Window;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class PoolingTest {
  private static Window.Axis axis(Random random) {
    int inputs = random.nextInt(2, 12);
    return new Window.Axis(
        inputs,
        random.nextInt(1, 6),
        random.nextInt(1, 8),
        random.nextInt(1, 4),
        random.nextInt(1, 3),
        random.nextInt(-1, 4));
  }

  @Property(seed = "7", tries = 300)
  void anyWindowGivesTheLargestOfItsTaps(@ForAll long seed) {
    Random random = new Random(seed);
    Window window = new Window(axis(random), axis(random));
    float[] x = new float[2 * window.inputs()];
    IntStream.range(0, x.length)
        .forEach(i -> x[i] = Math.scalb(random.nextFloat(-1, 1), random.nextInt(-100, 100)));
    int[] sources = window.sources();
    float[] expected = new float[2 * window.outputs()];
    for (int i = 0; i < expected.length; i++) {
      expected[i] = Float.NEGATIVE_INFINITY;
      for (int tap = 0; tap < window.taps(); tap++) {
        int source = sources[i % window.outputs() * window.taps() + tap];
        if (source >= 0) {
          expected[i] = Math.max(expected[i], x[i / window.outputs() * window.inputs() + source]);
        }
      }
    }
    float[] y = new float[expected.length];
    Pooling.max(x, window, y);
    assertThat(y).containsExactly(expected);
  }
}
