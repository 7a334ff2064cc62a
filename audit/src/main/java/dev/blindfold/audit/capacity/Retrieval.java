package dev.blindfold.audit.capacity;

import dev.blindfold.client.internal.csps.Binding;
import dev.blindfold.client.internal.csps.Bindings;
import dev.blindfold.core.Shapes;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The CSPS paper's figure 2: whether a pair can be told to be in a sum of bound pairs. */
public final class Retrieval {
  public static final int PROBES = 512;
  private static final int[] SHAPE = {1, 32, 32};

  private Retrieval() {}

  /** The responses to pairs that are in a sum of this many, and then to pairs that are not. */
  public static double[][] responses(int pairs, boolean projection) {
    Binding binding = Bindings.of(Binding.Kind.HRR_2D, projection, SHAPE);
    Random random = new Random(pairs);
    double[][] responses = new double[2][PROBES];
    for (int from = 0; from < PROBES; from += pairs) {
      // The first half of the pairs go into the sum.
      List<Binding.Key> keys =
          Stream.generate(() -> binding.draw(random)).limit(2L * pairs).toList();
      List<float[]> terms =
          Stream.generate(() -> binding.draw(random).values()).limit(2L * pairs).toList();
      float[] sum = new float[Shapes.size(SHAPE)];
      for (int pair = 0; pair < pairs; pair++) {
        float[] bound = keys.get(pair).bind(terms.get(pair));
        IntStream.range(0, sum.length).forEach(i -> sum[i] += bound[i]);
      }
      for (int pair = 0; pair < 2 * pairs; pair++) {
        float[] term = terms.get(pair);
        float[] unbound = keys.get(pair).unbind(sum);
        responses[pair / pairs][from + pair % pairs] =
            IntStream.range(0, sum.length).mapToDouble(i -> term[i] * unbound[i]).sum();
      }
    }
    return responses;
  }
}
