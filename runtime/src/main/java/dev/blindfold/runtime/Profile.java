package dev.blindfold.runtime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** ONNX Runtime's record of a run: a line for each node that ran, with the sizes of its values. */
final class Profile {
  private static final Pattern SIZE =
      Pattern.compile("\"(?:activation|output)_size\" ?: ?\"(\\d+)\"");

  private Profile() {}

  /**
   * The largest node's inputs and outputs, and as much again for its own buffers and the values
   * that wait for later nodes.
   */
  static long workingBytes(Path file) throws IOException {
    // It is not read as JSON, since a node's name is written into it unescaped.
    try (Stream<String> events = Files.lines(file, ISO_8859_1)) {
      return 2
          * events
              .mapToLong(event ->
                  SIZE.matcher(event)
                      .results()
                      .mapToLong(size -> Long.parseLong(size.group(1)))
                      .sum())
              .max()
              .orElse(0);
    }
  }
}
