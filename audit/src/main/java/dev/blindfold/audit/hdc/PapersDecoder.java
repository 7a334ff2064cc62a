package dev.blindfold.audit.hdc;

import dev.blindfold.audit.attack.Attack;
import dev.blindfold.audit.attack.Evidence;
import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Signal;
import dev.blindfold.audit.attack.View;
import dev.blindfold.client.internal.hdc.Encoder;
import dev.blindfold.client.internal.hdc.ItemMemory;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Prive-HD's decoder, which the paper uses: each feature is the query's product with its base. */
final class PapersDecoder implements Attack {
  @Override
  public String id() {
    return "papers-decoder";
  }

  @Override
  public String title() {
    return "The paper's decoder";
  }

  @Override
  public List<Guess> run(Knowledge known, Evidence victim) {
    Signal received = victim.queries().signal(View.RECEIVED).first(known.effort().repeated());
    int[] keys = Keys.guess(known, received);
    List<Encoder> encoders = Keys.encoders(known);
    float[][] images =
        IntStream.range(0, keys.length)
            .parallel()
            .mapToObj(i -> decode(received.row(i), encoders.get(keys[i]).memory()))
            .toArray(float[][]::new);
    return List.of(
        new Guess.Images(
            title(),
            "no training; stretched from black to white",
            Signal.of(known.preprocessing().shape(), images),
            false));
  }

  private static float[] decode(float[] query, ItemMemory memory) {
    int[] symbols = IntStream.range(0, query.length).map(d -> (int) query[d]).toArray();
    int[] products = new int[memory.features()];
    for (int feature = 0; feature < products.length; feature++) {
      int sum = 0;
      for (int d = 0; d < symbols.length; d++) {
        sum += symbols[d] * memory.element(feature, d);
      }
      products[feature] = sum;
    }
    var range = Arrays.stream(products).summaryStatistics();
    float[] image = new float[products.length];
    for (int i = 0; i < image.length; i++) {
      image[i] =
          (float) (products[i] - range.getMin()) / Math.max(1, range.getMax() - range.getMin());
    }
    return image;
  }
}
