package dev.blindfold.core.image;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.BlindfoldException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Semaphore;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;

/** Turns an image file into pixels, within the memory that there is. */
final class ImageDecoder {
  /** The library's copy of a usual picture and ours, and room for the collector. */
  private static final int BYTES_PER_PIXEL = 8;

  private static final int HEAP_MEGABYTES =
      (int) Math.min(1 << 20, Runtime.getRuntime().maxMemory() >> 20);

  /** Threads take turns with pictures that would not fit side by side. */
  private static final Semaphore MEGABYTES = new Semaphore(HEAP_MEGABYTES / 2, true);

  private ImageDecoder() {}

  static Pixels decode(byte[] file, String name) {
    Container container = Container.of(file);
    try (ImageInputStream in = new ImageBytes(container.bare())) {
      if (Container.isCutOffWebp(file)) {
        throw new IOException("it is truncated");
      }
      ImageReader reader = reader(in, file);
      try {
        reader.setInput(in, false, true);
        return readWithinMemory(reader, container);
      } catch (BadInputException e) {
        throw e;
      } catch (IOException | RuntimeException e) {
        // Decoders meet damaged files with all kinds of unchecked exceptions, whose words help
        // nobody.
        throw new IOException(
            "it is damaged or truncated"
                + (e instanceof IOException && e.getCause() == null
                    ? " (" + BlindfoldException.reason(e) + ")"
                    : ""),
            e);
      } catch (OutOfMemoryError | StackOverflowError e) {
        throw new IOException("it is damaged, or needs more memory than Java was given", e);
      } finally {
        reader.dispose();
      }
    } catch (IOException | BadInputException e) {
      throw BadInputException.unreadable(name, e);
    }
  }

  private static ImageReader reader(ImageInputStream in, byte[] file) throws IOException {
    if (Container.has(file, 4, "ftyp")) {
      throw new IOException("HEIC, AVIF and video cannot be read; export it as a JPEG");
    }
    Iterator<ImageReader> readers = ImageIO.getImageReaders(in);
    if (!readers.hasNext()) {
      throw new IOException("it is not a PNG, JPEG, BMP, GIF, TIFF or WebP image");
    }
    return readers.next();
  }

  private static Pixels readWithinMemory(ImageReader reader, Container container)
      throws IOException {
    int height = reader.getHeight(0);
    int width = reader.getWidth(0);
    Pixels.requireSize(height, width);
    long needed = ((long) height * width * BYTES_PER_PIXEL) >> 20;
    if (needed > HEAP_MEGABYTES) {
      throw new BadInputException(
          width + "x" + height + " pixels need more memory than Java was given");
    }
    int share = (int) Math.min(needed, HEAP_MEGABYTES / 2);
    MEGABYTES.acquireUninterruptibly(share);
    try {
      return read(reader, container);
    } finally {
      MEGABYTES.release(share);
    }
  }

  private static Pixels read(ImageReader reader, Container container) throws IOException {
    // The JPEG decoder only warns of a cut-off file, and fills the rest with grey.
    List<String> warnings = new ArrayList<>();
    reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
    Pixels pixels =
        container.inks()
            ? Pixels.ofInks(reader.readRaster(0, null), container.ycck(), container.orientation())
            : Pixels.of(reader.read(0), container.orientation());
    if (warnings.stream()
        .anyMatch(warning -> warning.matches("(?is).*(truncated|premature end).*"))) {
      throw new IOException("the pixels end early");
    }
    return pixels;
  }
}
