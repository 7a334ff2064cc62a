package dev.blindfold.data;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.image.Image;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * SVHN's cropped digits: MATLAB files with images in X, by row, column, channel and image, and
 * labels in y.
 */
final class SvhnFormat implements Format {
  private static final int DIGITS = 10;

  @Override
  public String description() {
    return "SVHN's .mat files (train_32x32.mat and test_32x32.mat)";
  }

  @Override
  public boolean recognises(Path path) throws IOException {
    return !files(path).isEmpty();
  }

  @Override
  public Contents read(Path path) throws IOException {
    ExampleSpool spool = new ExampleSpool();
    List<Example> train = new ArrayList<>();
    List<Example> test = new ArrayList<>();
    for (Path file : files(path)) {
      (DataFiles.name(file).matches("(?i)test.*") ? test : train).addAll(part(file, spool));
    }
    Path extra = path.resolve("extra_32x32.mat");
    return new Contents(
        DataFiles.numbers(DIGITS),
        train,
        List.of(),
        test,
        null,
        Files.exists(extra)
            ? List.of("Leaving out " + extra + ": it is read only if it is given as the data")
            : List.of());
  }

  /** The half million "extra" images are read only if their file is the one given. */
  private static List<Path> files(Path path) throws IOException {
    boolean folder = Files.isDirectory(path);
    return (folder ? DataFiles.list(path) : List.of(path))
        .stream()
            .filter(file ->
                DataFiles.name(file)
                    .matches(folder ? "(?i)(train|test)_32x32\\.mat" : "(?is).*\\.mat"))
            .toList();
  }

  private static List<Example> part(Path file, ExampleSpool spool) {
    List<Example> images = new ArrayList<>();
    List<Integer> labels = new ArrayList<>();
    try {
      MatFile.read(
          file,
          Map.of(
              "X",
              array -> images.addAll(images(array, file, spool)),
              "y",
              array -> Arrays.stream(array.labels(file)).forEach(labels::add)));
      if (images.isEmpty() || images.size() != labels.size()) {
        throw new IOException(
            "it holds " + images.size() + " images in X for " + labels.size() + " labels in y");
      }
      if (Collections.max(labels) > DIGITS) {
        throw new IOException("label " + Collections.max(labels) + " is not one of SVHN's");
      }
    } catch (IOException | BadInputException e) {
      throw BadInputException.unreadable(file, e);
    }
    // Label 10 is the digit 0.
    return IntStream.range(0, images.size())
        .mapToObj(i -> images.get(i).labelled(labels.get(i) % DIGITS))
        .toList();
  }

  private static List<Example> images(NumericArray array, Path file, ExampleSpool spool)
      throws IOException {
    int[] shape = array.shape();
    if (shape.length < 3 || shape.length > 4 || (shape[2] != 1 && shape[2] != 3)) {
      throw new IOException(
          "X is " + Arrays.toString(shape) + ", not rows by columns by channels by images");
    }
    int height = shape[0];
    int width = shape[1];
    int count = shape.length == 4 ? shape[3] : 1;
    Image.requireSize(height, width);
    ExampleSpool.requirePlausible(file, count, (double) height * width * shape[2]);
    List<Example> examples = new ArrayList<>();
    while (examples.size() < count) {
      byte[] columns = array.pixels(height * width * shape[2]);
      byte[] rows = new byte[columns.length];
      for (int line = 0, at = 0; at < rows.length; line++) {
        for (int x = 0, from = line / height * height * width + line % height; x < width; x++) {
          rows[at++] = columns[from + x * height];
        }
      }
      examples.add(spool.image(0, new Image(shape[2], height, width, rows)));
    }
    return examples;
  }
}
