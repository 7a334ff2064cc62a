package dev.blindfold.data;

import dev.blindfold.core.Folders;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;

/** What the readers share. */
final class DataFiles {
  private static final int MAX_DECOMPRESSOR_KIB = 128 << 10;

  private DataFiles() {}

  static String name(Path path) {
    Path name = path.toAbsolutePath().normalize().getFileName();
    return name == null ? "data" : name.toString();
  }

  /** A folder's entries in order of name, without those that operating systems and tools hide. */
  static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.filter(entry -> !Folders.isHidden(folder.relativize(entry))).sorted().toList();
    }
  }

  /** A file's contents, decompressed if they are gzip, xz or bzip2. */
  static InputStream open(Path file) throws IOException {
    InputStream in = new BufferedInputStream(Files.newInputStream(file), 1 << 16);
    String compression;
    try {
      compression = CompressorStreamFactory.detect(in);
    } catch (CompressorException plain) {
      return in;
    }
    if (!Set.of(
            CompressorStreamFactory.GZIP, CompressorStreamFactory.XZ, CompressorStreamFactory.BZIP2)
        .contains(compression)) {
      return in;
    }
    try {
      return new BufferedInputStream(
          new CompressorStreamFactory(true, MAX_DECOMPRESSOR_KIB)
              .createCompressorInputStream(compression, in),
          1 << 16);
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  /** The names of classes that have none: 0 to {@code count - 1}. */
  static List<String> numbers(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }
}
