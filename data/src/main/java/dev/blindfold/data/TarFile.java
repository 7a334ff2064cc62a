package dev.blindfold.data;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a tar archive, read in place. Nothing is written anywhere, so their paths lead
 * nowhere.
 */
final class TarFile {
  /** For an entry's long names and attributes, which the library would hold at any size. */
  private static final int MAX_HEADERS = 1 << 20;

  interface Visitor {
    void visit(String fileName, long size, InputStream contents) throws IOException;
  }

  private TarFile() {}

  static void read(Path archive, Visitor visitor) throws IOException {
    try (Rationed file = new Rationed(DataFiles.open(archive));
        TarArchiveInputStream tar = new TarArchiveInputStream(file)) {
      double total = 0;
      for (TarArchiveEntry entry = next(tar); entry != null; entry = next(tar)) {
        total += entry.getRealSize();
        ExampleSpool.requirePlausible(archive, total / MAX_HEADERS, MAX_HEADERS);
        file.left = entry.getSize() + MAX_HEADERS;
        visitor.visit(
            entry.getName().substring(entry.getName().lastIndexOf('/') + 1),
            entry.getRealSize(),
            tar);
        tar.transferTo(OutputStream.nullOutputStream());
      }
      // Reading past the archive's padding makes the decompressor check its checksum.
      file.left = 2 * MAX_HEADERS;
      file.readNBytes(MAX_HEADERS);
    }
  }

  private static @Nullable TarArchiveEntry next(TarArchiveInputStream tar) throws IOException {
    try {
      return tar.getNextEntry();
    } catch (RuntimeException e) {
      throw new IOException("it is damaged, or not a tar archive", e);
    }
  }

  /** Fails once more than its ration has been read. */
  private static final class Rationed extends FilterInputStream {
    long left = MAX_HEADERS;

    Rationed(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int got = in.read(bytes, offset, length);
      left -= got;
      if (left < 0) {
        throw new IOException("an entry's header is too long");
      }
      return got;
    }
  }
}
