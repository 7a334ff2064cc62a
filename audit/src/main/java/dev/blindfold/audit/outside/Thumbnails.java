package dev.blindfold.audit.outside;

import dev.blindfold.core.image.Preprocessing;
import java.util.Arrays;
import java.util.List;

/**
 * Large images are rebuilt and scored at a smaller size, where the attackers' budget goes much
 * further. They are never smaller than what is sent.
 */
final class Thumbnails {
  private static final int LARGEST_KEPT = 96;
  private static final int SHRUNK = 64;

  private Thumbnails() {}

  /** The size to score at. */
  static Preprocessing of(int[] image, Layout sent) {
    int longer = Math.max(image[1], image[2]);
    double zoom =
        longer <= LARGEST_KEPT ? 1 : Math.min(1, (double) Math.max(SHRUNK, sent.side()) / longer);
    return Preprocessing.unit(
        image[0],
        (int) Math.max(1, Math.round(zoom * image[1])),
        (int) Math.max(1, Math.round(zoom * image[2])));
  }

  static List<String> notices(int[] image, Preprocessing small) {
    return Arrays.equals(image, small.shape())
        ? List.of()
        : List.of("Images are rebuilt and scored at " + small.width() + "x" + small.height());
  }
}
