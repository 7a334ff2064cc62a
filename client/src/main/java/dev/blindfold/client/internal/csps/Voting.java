package dev.blindfold.client.internal.csps;

import dev.blindfold.core.image.Image;
import dev.blindfold.core.image.Preprocessing;
import java.util.List;
import java.util.Random;

/**
 * What a request holds for each input (appendix C).
 *
 * @param votes copies under different secrets, whose answers are averaged
 * @param decoys further images whose answers are thrown away
 * @param pool what decoys are drawn from; if it is empty, they are blotches of noise
 */
public record Voting(int votes, int decoys, List<Image> pool) {
  public static final Voting ONCE = new Voting(1, 0, List.of());

  private static final int BLOTCHES = 8;

  float[] decoy(Preprocessing input, Random random) {
    if (!pool.isEmpty()) {
      return input.apply(pool.get(random.nextInt(pool.size())));
    }
    byte[] pixels = new byte[input.channels() * BLOTCHES * BLOTCHES];
    random.nextBytes(pixels);
    return input.apply(new Image(input.channels(), BLOTCHES, BLOTCHES, pixels));
  }
}
