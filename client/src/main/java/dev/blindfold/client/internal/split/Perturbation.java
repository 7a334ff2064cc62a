package dev.blindfold.client.internal.split;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Json;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.model.ClientFolder;
import java.util.Arrays;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * What the device does to its features before it sends them: it adds noise, and then puts the
 * channels in one of a few secret orders.
 *
 * @param shape of the features, channels first
 * @param mean of the noise: one value, or one for each feature
 * @param orders for each order, the channel that goes in each place; none to keep them as they are
 */
public record Perturbation(int[] shape, float[] mean, double sigma, int[][] orders) {
  public static final String FILE = "perturbation.json";

  public static Perturbation read(ClientFolder folder) {
    Perturbation read = Json.readStrictly(folder.read(FILE), Perturbation.class, FILE);
    BadInputException.requireSound(
        read.shape.length > 0
            && Arrays.equals(
                read.shape, folder.manifest().graph(SplitProtocol.BODY).input().shape())
            && (read.mean.length == 1 || read.mean.length == Shapes.size(read.shape))
            && Arrays.stream(read.orders)
                .allMatch(order ->
                    order.length == read.shape[0]
                        && Arrays.equals(
                            Arrays.stream(order).sorted().toArray(),
                            IntStream.range(0, order.length).toArray())),
        "the noise in " + FILE + " does not fit it");
    return read;
  }

  /** Draws the order first, and then each feature's noise in turn. */
  public float[] apply(float[] features, RandomGenerator random) {
    int[] order = orders.length == 0 ? null : orders[random.nextInt(orders.length)];
    float[] noisy = new float[features.length];
    for (int i = 0; i < noisy.length; i++) {
      noisy[i] =
          (float) (features[i] + mean[mean.length == 1 ? 0 : i] + sigma * random.nextGaussian());
    }
    if (order == null) {
      return noisy;
    }
    int plane = noisy.length / order.length;
    float[] shuffled = new float[noisy.length];
    for (int place = 0; place < order.length; place++) {
      System.arraycopy(noisy, order[place] * plane, shuffled, place * plane, plane);
    }
    return shuffled;
  }

  /** The same noise, with the channels left in place. */
  public Perturbation unshuffled() {
    return new Perturbation(shape, mean, sigma, new int[0][]);
  }

  /** Never the orders. */
  @Override
  public String toString() {
    return "Perturbation";
  }
}
