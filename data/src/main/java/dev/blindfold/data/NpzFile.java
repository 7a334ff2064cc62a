package dev.blindfold.data;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.BlindfoldException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** NumPy's archive of named arrays. */
final class NpzFile implements Closeable {
  private static final String ENDING = ".npy";

  private final Path path;
  private final ZipFile zip;

  interface Reader<T> {
    T read(NumericArray array) throws IOException;
  }

  NpzFile(Path path) throws IOException {
    this.path = path;
    try {
      this.zip = new ZipFile(path.toFile());
    } catch (ZipException | IllegalArgumentException e) {
      throw damaged(e);
    }
  }

  static boolean hasNpzName(Path path) {
    return Files.isRegularFile(path)
        && DataFiles.name(path).toLowerCase(Locale.ROOT).endsWith(".npz");
  }

  Path path() {
    return path;
  }

  List<String> names() throws IOException {
    try {
      return zip.stream().map(entry -> entry.getName().replaceFirst("\\.npy$", "")).toList();
    } catch (IllegalArgumentException e) {
      throw damaged(e);
    }
  }

  boolean has(String name) {
    return zip.getEntry(name + ENDING) != null;
  }

  /** {@code reader} must take all of the array's elements. */
  <T> T read(String name, Reader<T> reader) {
    ZipEntry entry = zip.getEntry(name + ENDING);
    if (entry == null) {
      throw new BadInputException(path + " has no array " + name);
    }
    // ZipFile does not check an entry's checksum itself.
    try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
      NumericArray array = NumericArray.ofNpy(in);
      T result = reader.read(array);
      if (array.in().read() >= 0 || in.getChecksum().getValue() != entry.getCrc()) {
        throw new IOException("it is damaged");
      }
      return result;
    } catch (IOException | BadInputException | IllegalArgumentException e) {
      throw BadInputException.unreadable(name + " in " + path, e);
    }
  }

  private static IOException damaged(Exception cause) {
    return new IOException(
        "it is damaged or truncated (" + BlindfoldException.reason(cause) + ")", cause);
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
