package dev.blindfold.train.loop;

import dev.blindfold.core.image.Image;
import dev.blindfold.core.image.Preprocessing;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Random changes to a training image. */
public enum Augmentation {
  NONE,
  /** A shift of up to a sixteenth of each side. */
  SHIFT,
  /** A shift, and a mirror image half of the time. */
  MIRROR,
  /**
   * The CSPS paper's appendix B. As in its authors' code, the changes come in groups: an image is
   * left alone, mirrored and jittered, cropped and warped, or blurred, each a quarter of the time.
   */
  PAPER;

  /** Grey images tend to be digits, scans or documents, whose mirror images are not like them. */
  public static Augmentation suiting(Preprocessing input) {
    return input.columns() != null ? NONE : input.channels() == 1 ? SHIFT : MIRROR;
  }

  public Image apply(Image image, RandomGenerator random) {
    return switch (this) {
      case NONE -> image;
      case SHIFT -> shift(image, false, random);
      case MIRROR -> shift(image, random.nextBoolean(), random);
      case PAPER ->
          switch (random.nextInt(4)) {
            case 0 -> image;
            case 1 ->
                jitter(
                    move(image, 0, 0, random.nextBoolean()),
                    random.nextDouble(0.7, 1.3),
                    random.nextDouble(0.7, 1.3));
            case 2 -> warp(image, random);
            default -> blur(image, random.nextDouble(0.5, 1.5));
          };
    };
  }

  private static Image shift(Image image, boolean mirror, RandomGenerator random) {
    int rows = image.height() / 16;
    int columns = image.width() / 16;
    return move(
        image, random.nextInt(-rows, rows + 1), random.nextInt(-columns, columns + 1), mirror);
  }

  private static Image move(Image image, int rows, int columns, boolean mirror) {
    return paint(
        image,
        (c, y, x) -> pixel(image, c, y + rows, (mirror ? image.width() - 1 - x : x) + columns));
  }

  private static Image jitter(Image image, double brightness, double contrast) {
    double mean =
        IntStream.range(0, image.pixels().length)
            .map(i -> image.pixels()[i] & 0xff)
            .average()
            .orElse(0);
    return paint(
        image, (c, y, x) -> brightness * (mean + contrast * (pixel(image, c, y, x) - mean)));
  }

  private static Image warp(Image image, RandomGenerator random) {
    double zoom = Math.sqrt(random.nextDouble(0.7, 1.3)) / random.nextDouble(0.9, 1.1);
    double angle = Math.toRadians(random.nextDouble(-60, 60));
    double cos = zoom * Math.cos(angle);
    double sin = zoom * Math.sin(angle);
    double centreY = (image.height() - 1) / 2.0;
    double centreX = (image.width() - 1) / 2.0;
    // The paper's translation of (0.0, 0.25) is torchvision's: none across, a quarter down or up.
    double movedY = centreY + random.nextDouble(-0.25, 0.25) * image.height();
    return paint(
        image,
        (c, y, x) -> {
          int row = (int) Math.round(centreY + cos * (y - movedY) + sin * (x - centreX));
          int column = (int) Math.round(centreX - sin * (y - movedY) + cos * (x - centreX));
          return row < 0 || row >= image.height() || column < 0 || column >= image.width()
              ? 0
              : pixel(image, c, row, column);
        });
  }

  private static Image blur(Image image, double deviation) {
    double side = Math.exp(-0.5 / (deviation * deviation));
    double total = 1 + 2 * side;
    Image rows =
        paint(
            image,
            (c, y, x) ->
                (pixel(image, c, y, x)
                        + side * (pixel(image, c, y, x - 1) + pixel(image, c, y, x + 1)))
                    / total);
    return paint(
        rows,
        (c, y, x) ->
            (pixel(rows, c, y, x) + side * (pixel(rows, c, y - 1, x) + pixel(rows, c, y + 1, x)))
                / total);
  }

  /** Beyond the edge, the edge's own pixel. */
  private static int pixel(Image image, int c, int y, int x) {
    int row = Math.clamp(y, 0, image.height() - 1);
    int column = Math.clamp(x, 0, image.width() - 1);
    return image.pixels()[(c * image.height() + row) * image.width() + column] & 0xff;
  }

  private interface Brush {
    double at(int c, int y, int x);
  }

  private static Image paint(Image like, Brush brush) {
    byte[] pixels = new byte[like.pixels().length];
    for (int c = 0, i = 0; c < like.channels(); c++) {
      for (int y = 0; y < like.height(); y++) {
        for (int x = 0; x < like.width(); x++) {
          pixels[i++] = (byte) Math.clamp((int) (brush.at(c, y, x) + 0.5), 0, 255);
        }
      }
    }
    return new Image(like.channels(), like.height(), like.width(), pixels);
  }
}
