package dev.blindfold.core.image;

import dev.blindfold.core.BadInputException;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.Raster;

/**
 * Refuses pictures that do not say which value is white. Sensors and scripts store 8 to 14 bits in
 * samples of 16 or 32 without scaling them, and a guess from the brightest pixel would turn a dark
 * picture into a bright one.
 */
final class Depth {
  private static final int DEEPEST_UNSCALED = 14;
  private static final String REMEDY = "; scale it so that white is 255, and save it with 8 bits";

  private Depth() {}

  static void requireKnownWhite(BufferedImage picture) {
    ColorModel model = picture.getColorModel();
    if (!(model instanceof ComponentColorModel)) {
      return;
    }
    int bits = model.getComponentSize(0);
    int type = model.getTransferType();
    boolean floats = type == DataBuffer.TYPE_FLOAT || type == DataBuffer.TYPE_DOUBLE;
    if (floats || type == DataBuffer.TYPE_SHORT || bits > 16) {
      throw new BadInputException(
          "its samples are "
              + (floats
                  ? "floating-point numbers"
                  : bits > 16 ? bits + "-bit integers" : "signed 16-bit integers")
              + ", which have no agreed white"
              + REMEDY);
    }
    if (bits == 16) {
      requireScaled(picture.getRaster(), model.getNumColorComponents());
    }
  }

  /** A dark picture passes if it was widened from 8 bits, which leaves multiples of 256 or 257. */
  private static void requireScaled(Raster raster, int colours) {
    int[] samples = new int[raster.getWidth()];
    int most = 0;
    boolean widened = true;
    for (int y = 0; y < raster.getHeight(); y++) {
      for (int band = 0; band < colours; band++) {
        for (int sample : raster.getSamples(0, y, samples.length, 1, band, samples)) {
          most = Math.max(most, sample);
          widened &= sample % 257 == 0 || sample % 256 == 0;
        }
      }
      if (most >= 1 << DEEPEST_UNSCALED) {
        return;
      }
    }
    if (!widened) {
      throw new BadInputException(
          "it is a 16-bit image whose values, at most "
              + most
              + ", fit in "
              + (Integer.SIZE - Integer.numberOfLeadingZeros(most))
              + " bits, so it is either very dark or not scaled to 16"
              + REMEDY);
    }
  }
}
