package dev.blindfold.core.table;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.NpyHeader;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * The records in a NumPy .npy file: all of it if it is one, and else one for each place along its
 * first axis.
 */
public final class NpyRows {
  private NpyRows() {}

  public static boolean hasNpyName(Path file) {
    return file.toString().matches("(?is).*\\.npy");
  }

  /** Every record, once each has been held to the {@code model}. */
  public static List<Numbers> read(Path file, Columns model) {
    List<Numbers> rows;
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
      rows = read(in, model.features().size());
    } catch (IOException e) {
      throw BadInputException.unreadable(file, e);
    }
    for (int i = 0; i < rows.size(); i++) {
      try {
        model.scaled(rows.get(i));
      } catch (BadInputException e) {
        throw new BadInputException(file + "[" + i + "]: " + e.getMessage());
      }
    }
    return rows;
  }

  private static List<Numbers> read(DataInputStream in, int width) throws IOException {
    NpyHeader header = NpyHeader.read(in);
    int[] shape = header.shape();
    double size = Arrays.stream(shape).asDoubleStream().reduce(1, (a, b) -> a * b);
    if (size == 0 || (size != width && size != (double) shape[0] * width)) {
      throw new IOException(
          "its shape is "
              + Arrays.toString(shape)
              + ", and the model takes "
              + width
              + " numbers for each record");
    }
    double bytes = size * header.type().bytes();
    if (Math.max(bytes, size * Float.BYTES)
        > Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 8)) {
      throw new IOException("it is too large to read at once; split it");
    }
    ByteBuffer elements = ByteBuffer.wrap(in.readNBytes((int) bytes)).order(header.type().order());
    if (elements.remaining() < bytes) {
      throw new IOException("it is cut short");
    }
    float[][] rows = new float[(int) size / width][width];
    for (int i = 0; elements.hasRemaining(); i++) {
      int at = header.toRowMajorIndex(i);
      rows[at / width][at % width] = (float) header.type().number(elements);
    }
    return Arrays.stream(rows).map(Numbers::new).toList();
  }
}
