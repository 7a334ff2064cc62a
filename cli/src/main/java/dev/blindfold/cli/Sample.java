package dev.blindfold.cli;

import static java.util.Objects.requireNonNull;

import dev.blindfold.core.SafeFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The part of Fashion-MNIST that ships in this jar. */
final class Sample {
  private static final List<String> FILES =
      List.of(
          "train-images-idx3-ubyte.gz",
          "train-labels-idx1-ubyte.gz",
          "t10k-images-idx3-ubyte.gz",
          "t10k-labels-idx1-ubyte.gz",
          "classes.txt",
          "LICENSE");

  private Sample() {}

  /** Writes it to a new folder under {@code parent}, and returns that. */
  static Path unpack(Path parent) throws IOException {
    Map<String, byte[]> files = new HashMap<>();
    for (String name : FILES) {
      try (InputStream in =
          requireNonNull(Sample.class.getResourceAsStream("/fashion-mnist/" + name), name)) {
        files.put(name, in.readAllBytes());
      }
    }
    SafeFiles.createFolder(parent.resolve("fashion-mnist"), files);
    return parent.resolve("fashion-mnist");
  }
}
