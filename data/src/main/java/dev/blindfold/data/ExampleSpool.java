package dev.blindfold.data;

import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.Input;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.image.Image;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Holds the examples of one data set: in memory while they take a small share of it, and after that
 * in a temporary file that only the user can read and that vanishes with the process.
 */
final class ExampleSpool {
  /**
   * What an example takes in memory even when its contents are on disk, with room to divide the
   * data.
   */
  private static final int INDEX_BYTES = 512;

  /** No real images compress this well, so past a gigabyte such a claim is damage or a trap. */
  private static final int MAX_COMPRESSION = 100;

  private long room;
  private long count;
  private @Nullable FileChannel file;
  private long end;

  ExampleSpool() {
    this(Runtime.getRuntime().maxMemory() / 8);
  }

  ExampleSpool(long memoryBytes) {
    room = memoryBytes;
  }

  /**
   * Refuses what a header claims, before any of it is read, if it cannot be so or cannot be held.
   */
  static void requirePlausible(Path source, double count, double bytesEach) throws IOException {
    long heap = Runtime.getRuntime().maxMemory();
    if (count * bytesEach > Math.max(1e9, (double) MAX_COMPRESSION * Files.size(source))) {
      throw new IOException(
          String.format(
              Locale.ROOT,
              "it claims %,.1f GB, far more than a file of its size holds",
              count * bytesEach / 1e9));
    }
    if (count * INDEX_BYTES > heap || bytesEach > heap / 16.0) {
      throw tooMuch();
    }
  }

  Example image(int label, Image image) throws IOException {
    int channels = image.channels();
    int height = image.height();
    int width = image.width();
    return put(label, image.pixels(), pixels -> new Image(channels, height, width, pixels));
  }

  /** Keeps {@code bytes}, from which {@code unpack} makes the input whenever it is wanted. */
  Example put(int label, byte[] bytes, Function<byte[], Input> unpack) throws IOException {
    if (++count * INDEX_BYTES > Runtime.getRuntime().maxMemory()) {
      throw tooMuch();
    }
    long fingerprint = Example.fingerprint(bytes);
    int length = bytes.length;
    if (length <= room) {
      room -= length;
      return new Example(label, fingerprint, () -> unpack.apply(bytes));
    }
    long position = end;
    FileChannel spilled = spill(bytes);
    return new Example(label, fingerprint, () -> unpack.apply(read(spilled, position, length)));
  }

  private FileChannel spill(byte[] bytes) {
    try {
      if (file == null) {
        file =
            FileChannel.open(
                Files.createTempFile("blindfold-data", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      SafeFiles.write(file, ByteBuffer.wrap(bytes));
      end += bytes.length;
      return file;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static byte[] read(FileChannel from, long position, int length) {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    try {
      while (bytes.hasRemaining()) {
        if (from.read(bytes, position + bytes.position()) < 0) {
          throw new EOFException();
        }
      }
    } catch (IOException e) {
      throw failure(e);
    }
    return bytes.array();
  }

  private static BlindfoldException failure(IOException cause) {
    return new BlindfoldException(
        "the data does not fit in memory, and the temporary folder "
            + System.getProperty("java.io.tmpdir")
            + " cannot hold it: "
            + BlindfoldException.reason(cause),
        cause);
  }

  private static IOException tooMuch() {
    return new IOException(
        "it is damaged, or its examples are too many or too large for Java's "
            + (Runtime.getRuntime().maxMemory() >> 20)
            + " MiB of memory");
  }
}
