package dev.blindfold.testkit;

import dev.blindfold.core.Json;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.image.ImageFiles;
import dev.blindfold.core.table.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What the first release stored, and what it answered. The files must never be made again. */
public final class Fixtures {
  private static final Path FOLDER =
      Path.of("../testkit/fixtures/format-1").toAbsolutePath().normalize();

  /** A pad model of 2×2 images with one layer, whose pads take 40 bytes. */
  public static final Path TINY = of("tiny");

  /** A 28×28 picture that every stored model of images calls Trouser. */
  public static final Path TROUSER = of("inputs/2.png");

  private Fixtures() {}

  /** A file or folder that a test only reads. */
  public static Path of(String name) {
    return FOLDER.resolve(name);
  }

  /** Returns the stored model called {@code name}: the first release's, or else the second's. */
  public static Path findModel(String name) {
    return Files.exists(of(name)) ? of(name) : SecondRelease.resolve(name);
  }

  /** The pictures that {@link #answers} are for. */
  public static List<Image> images() {
    return ImageFiles.under(of("inputs")).stream().map(Image::read).toList();
  }

  /** The records that {@link #answers} are for. */
  public static List<Row> rows() throws IOException {
    List<String[]> lines =
        Files.readAllLines(of("inputs/rows.csv")).stream()
            .map(line -> line.split(",", -1))
            .toList();
    String[] names = lines.getFirst();
    return lines.stream()
        .skip(1)
        .map(cells ->
            new Row(
                IntStream.range(0, names.length)
                    .boxed()
                    .collect(Collectors.toMap(i -> names[i], i -> Double.valueOf(cells[i])))))
        .toList();
  }

  /**
   * Each input's probabilities under a model or a finished checkpoint; with fresh secrets, their
   * mean.
   */
  public static float[][] answers(String name) {
    return Json.MAPPER.treeToValue(
        Json.read(of("answers.json"), JsonNode.class).path(name), float[][].class);
  }

  /** Copies a folder to {@code target}. */
  public static Path copy(Path source, Path target) throws IOException {
    try (Stream<Path> paths = Files.walk(source)) {
      for (Path path : paths.toList()) {
        Files.copy(path, target.resolve(source.relativize(path).toString()));
      }
    }
    return target;
  }
}
