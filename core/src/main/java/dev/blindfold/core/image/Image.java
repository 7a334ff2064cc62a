package dev.blindfold.core.image;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Input;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/**
 * An 8-bit image, grey or RGB.
 *
 * @param channels 1 or 3
 * @param pixels unsigned; a whole channel, row by row, and then the next
 * @param cropped whether a model's preprocessing has cut its border off, which must happen only
 *     once
 */
public record Image(int channels, int height, int width, byte[] pixels, boolean cropped)
    implements Input {
  public Image {
    if (channels != 1 && channels != 3) {
      throw new BadInputException("an image has 1 or 3 channels, not " + channels);
    }
    requireSize(height, width);
    if (pixels.length != channels * height * width) {
      throw new BadInputException(
          "a "
              + width
              + "x"
              + height
              + " image with "
              + channels
              + " channels cannot have "
              + pixels.length
              + " values");
    }
  }

  public Image(int channels, int height, int width, byte[] pixels) {
    this(channels, height, width, pixels, false);
  }

  Image asCropped() {
    return new Image(channels, height, width, pixels, true);
  }

  /** Refuses a size before any memory is spent on it. */
  public static void requireSize(long height, long width) {
    Pixels.requireSize(height, width);
  }

  /** Decodes a PNG, JPEG, BMP, GIF, TIFF or WebP file. */
  public static Image read(Path file) {
    return of(ImageDecoder.decode(ImageFiles.read(file), file.toString()));
  }

  /** Decodes the contents of an image file. */
  public static Image decode(byte[] file) {
    return of(ImageDecoder.decode(file, "the image"));
  }

  /**
   * Copies a picture, laying any transparency over white, or over black if it would vanish on
   * white.
   */
  public static Image of(BufferedImage picture) {
    return of(Pixels.of(picture, 1));
  }

  private static Image of(Pixels decoded) {
    return new Image(decoded.channels(), decoded.height(), decoded.width(), decoded.planes());
  }

  /** This image as a PNG file. */
  public byte[] png() {
    BufferedImage picture =
        new BufferedImage(
            width,
            height,
            channels == 1 ? BufferedImage.TYPE_BYTE_GRAY : BufferedImage.TYPE_INT_RGB);
    for (int i = 0; i < pixels.length; i++) {
      picture
          .getRaster()
          .setSample(i % width, i / width % height, i / (width * height), pixels[i] & 0xff);
    }
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (var out = new MemoryCacheImageOutputStream(file)) {
      ImageIO.write(picture, "png", out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return file.toByteArray();
  }

  /** Grey by the ITU-R 601 weights, or grey repeated as RGB. */
  Image withChannels(int wanted) {
    if (wanted == channels) {
      return this;
    }
    int plane = height * width;
    byte[] out = new byte[wanted * plane];
    if (wanted == 3) {
      for (int c = 0; c < 3; c++) {
        System.arraycopy(pixels, 0, out, c * plane, plane);
      }
    } else {
      for (int i = 0; i < plane; i++) {
        out[i] =
            (byte)
                ((19595 * (pixels[i] & 0xff)
                        + 38470 * (pixels[plane + i] & 0xff)
                        + 7471 * (pixels[2 * plane + i] & 0xff)
                        + 0x8000)
                    >> 16);
      }
    }
    return new Image(wanted, height, width, out, cropped);
  }

  /** The size, never the contents. */
  @Override
  public String toString() {
    return width + "x" + height + (channels == 1 ? " grey" : " RGB");
  }
}
