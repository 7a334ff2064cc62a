package dev.blindfold.core.image;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Shapes;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.Raster;
import java.util.IntSummaryStatistics;

/**
 * A decoder's samples, made upright and 8 bits deep. They are taken as they are stored, as Pillow
 * does.
 *
 * @param planes a whole channel, row by row, and then the next
 */
record Pixels(int channels, int height, int width, byte[] planes) {
  private static final int MAX_PIXELS = 120_000_000;
  private static final int WHITE = 255;
  private static final int BLACK = 0;

  /** Over white, nothing is darker than this in white ink whose edges fade to clear black. */
  private static final int PALE = 191;

  /** Gives one row's samples, a pixel after another. */
  private interface Rows {
    void read(int y, int[] samples);
  }

  /** What the samples of a pixel are. Any sample beyond these is opacity, if {@code alpha}. */
  private record Layout(int colours, int bands, boolean alpha, boolean premultiplied) {
    int channels() {
      return colours == 1 ? 1 : 3;
    }
  }

  static void requireSize(long height, long width) {
    if (height < 1 || width < 1 || height > MAX_PIXELS / width) {
      throw new BadInputException(
          "an image must have from 1 to " + MAX_PIXELS + " pixels, not " + width + "x" + height);
    }
  }

  static Pixels of(BufferedImage picture, int orientation) {
    Depth.requireKnownWhite(picture);
    int width = picture.getWidth();
    ColorModel model = picture.getColorModel();
    int space = model.getColorSpace().getType();
    int bits = model.getComponentSize(0);
    // getRGB would take grey as linear light and brighten it, apply profiles, and is slow.
    if (model instanceof ComponentColorModel
        && (space == ColorSpace.TYPE_GRAY
            || space == ColorSpace.TYPE_RGB
            || space == ColorSpace.TYPE_CMYK)) {
      Raster raster = picture.getRaster();
      int most = (1 << bits) - 1;
      return assemble(
          picture.getHeight(),
          width,
          orientation,
          new Layout(
              model.getNumColorComponents(),
              raster.getNumBands(),
              model.hasAlpha(),
              model.isAlphaPremultiplied()),
          (y, samples) -> {
            raster.getPixels(0, y, width, 1, samples);
            for (int i = 0; most != 255 && i < samples.length; i++) {
              samples[i] = (samples[i] * 255 + most / 2) / most;
            }
          });
    }
    int[] packed = new int[width];
    return assemble(
        picture.getHeight(),
        width,
        orientation,
        new Layout(3, 4, model.hasAlpha(), false),
        (y, samples) -> {
          picture.getRGB(0, y, width, 1, packed, 0, width);
          for (int i = 0; i < samples.length; i++) {
            samples[i] = Integer.rotateLeft(packed[i / 4], 16 + 8 * (i % 4)) & 0xff;
          }
        });
  }

  /**
   * A JPEG's four components. Adobe's programs store inks inverted, and every reader follows them.
   */
  static Pixels ofInks(Raster raster, boolean ycck, int orientation) {
    int width = raster.getWidth();
    return assemble(
        raster.getHeight(),
        width,
        orientation,
        new Layout(4, 4, false, false),
        (y, samples) -> {
          raster.getPixels(0, y, width, 1, samples);
          for (int i = 0; i < samples.length; i += 4) {
            int luma = samples[i];
            int blue = samples[i + 1] - 128;
            int red = samples[i + 2] - 128;
            samples[i] = ycck ? clamp(luma + 1.402 * red) : 255 - luma;
            samples[i + 1] = ycck ? clamp(luma - 0.344136 * blue - 0.714136 * red) : 127 - blue;
            samples[i + 2] = ycck ? clamp(luma + 1.772 * blue) : 127 - red;
            samples[i + 3] = 255 - samples[i + 3];
          }
        });
  }

  private static int clamp(double value) {
    return Math.clamp((int) (value + 0.5), 0, 255);
  }

  private static Pixels assemble(int height, int width, int orientation, Layout layout, Rows rows) {
    requireSize(height, width);
    boolean transposed = orientation >= 5;
    boolean mirrorX = orientation == 2 || orientation == 3 || orientation >= 7;
    boolean mirrorY = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    int alongRow = transposed ? height : 1;
    int channels = layout.channels();
    byte[] pixels = new byte[channels * height * width];
    int[] samples = new int[Shapes.size(width, layout.bands)];
    int background = layout.alpha ? background(height, layout, rows, samples) : WHITE;
    for (int y = 0; y < height; y++) {
      rows.read(y, samples);
      flatten(samples, layout, background);
      int start =
          (mirrorY ? height - 1 - y : y) * (transposed ? 1 : width)
              + (mirrorX ? (width - 1) * alongRow : 0);
      int step = mirrorX ? -alongRow : alongRow;
      for (int c = 0; c < channels; c++) {
        for (int from = c, to = c * height * width + start;
            from < samples.length;
            from += layout.bands, to += step) {
          pixels[to] = (byte) samples[from];
        }
      }
    }
    return new Pixels(channels, transposed ? width : height, transposed ? height : width, pixels);
  }

  /** White, unless the picture is so pale that it would vanish there, and shows better on black. */
  private static int background(int height, Layout layout, Rows rows, int[] samples) {
    IntSummaryStatistics stored = new IntSummaryStatistics();
    IntSummaryStatistics onWhite = new IntSummaryStatistics();
    IntSummaryStatistics onBlack = new IntSummaryStatistics();
    for (int y = 0; y < height; y++) {
      rows.read(y, samples);
      gather(samples, layout, stored);
      gather(flatten(samples.clone(), layout, WHITE), layout, onWhite);
      if (onWhite.getMin() < PALE) {
        return WHITE;
      }
      gather(flatten(samples, layout, BLACK), layout, onBlack);
    }
    if (onWhite.getMin() == WHITE && onBlack.getMax() == BLACK && range(stored) > 0) {
      throw new BadInputException(
          "it has colours, but all of them are fully transparent; save it without transparency");
    }
    return range(onBlack) > range(onWhite) ? BLACK : WHITE;
  }

  private static void gather(int[] samples, Layout layout, IntSummaryStatistics values) {
    for (int at = 0; at < samples.length; at += layout.bands) {
      for (int c = 0; c < layout.channels(); c++) {
        values.accept(samples[at + c]);
      }
    }
  }

  private static int range(IntSummaryStatistics values) {
    return values.getMax() - values.getMin();
  }

  /** Turns inks into light, and lays transparency over the background, in place. */
  private static int[] flatten(int[] samples, Layout layout, int background) {
    int channels = layout.channels();
    for (int at = 0;
        (layout.alpha || layout.colours == 4) && at < samples.length;
        at += layout.bands) {
      int opacity = layout.alpha ? samples[at + layout.colours] : 255;
      for (int i = at; i < at + channels; i++) {
        int value =
            layout.colours == 4
                ? ((255 - samples[i]) * (255 - samples[at + 3]) + 127) / 255
                : samples[i];
        samples[i] =
            Math.min(
                255,
                (layout.premultiplied ? value : (value * opacity + 127) / 255)
                    + (255 - opacity) * background / 255);
      }
    }
    return samples;
  }
}
