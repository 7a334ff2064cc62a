package dev.blindfold.compile;

import dev.blindfold.core.image.Image;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** What to compare two models on when there is no data. */
final class MadeUpImages {
  private static final int COUNT = 12;

  private MadeUpImages() {}

  /**
   * Coarse noise, which resizing turns into soft blotches. Two in three are a patch on black or on
   * white, as digits and scans are: those leave many of a network's inputs silent.
   */
  static List<Image> all() {
    return IntStream.range(0, COUNT).mapToObj(MadeUpImages::image).toList();
  }

  private static Image image(int number) {
    SplittableRandom random = new SplittableRandom(number);
    int side = 4 + number;
    byte[] pixels = new byte[3 * side * side];
    random.nextBytes(pixels);
    int top = random.nextInt(side / 2 + 1);
    int left = random.nextInt(side / 2 + 1);
    for (int i = 0; number % 3 > 0 && i < pixels.length; i++) {
      int row = i / side % side - top;
      int column = i % side - left;
      if (Math.min(row, column) < 0 || Math.max(row, column) >= side / 2) {
        pixels[i] = (byte) (number % 3 == 1 ? 0 : 255);
      }
    }
    return new Image(3, side, side, pixels);
  }
}
