package dev.blindfold.train;

import dev.blindfold.client.internal.hdc.Encoder;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.image.Size;
import dev.blindfold.core.table.Columns;
import dev.blindfold.data.Dataset;
import dev.blindfold.data.Example;
import dev.blindfold.data.Partition;
import dev.blindfold.data.TableLayout;
import dev.blindfold.train.scheme.ClassBalance;
import dev.blindfold.train.scheme.Task;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Chooses a new model's preprocessing from a sample of its training examples. */
final class InputChoice {
  private static final int SAMPLE = 256;

  /** Images up to this size keep it. */
  private static final int LARGEST_KEPT = 96;

  /** Larger images shrink until their longer side is this long. */
  private static final int SHRUNK = 64;

  private InputChoice() {}

  /** The task of training on {@code parts}. */
  static Task task(Dataset data, Partition parts, TrainingRequest request) {
    return task(data, parts, request, "");
  }

  /** The same, going on from a checkpoint that describes its input as {@code resumed}. */
  static Task task(Dataset data, Partition parts, TrainingRequest request, String resumed) {
    TableLayout table = data.table();
    if (table != null && request.size() != null) {
      throw new BadInputException("a size is for images, and " + data.name() + " is a table");
    }
    Preprocessing input =
        table == null
            ? of(parts.train(), request.size())
            : Preprocessing.of(
                ColumnScales.fit(table, parts.train(), resumed.contains("by its rank")));
    ClassBalance balance =
        balances(input, request)
            ? ClassBalance.of(parts.train(), parts.classes().size())
            : ClassBalance.NONE;
    byte[] mean = new byte[Shapes.size(input.shape())];
    if (!Schemes.training(request.scheme()).takesRawBytes()) {
      return new Task(input, parts.classes().size(), parts.train().size(), mean, balance);
    }
    // Class vectors have no intercept, so a table is centred between its classes, however uneven.
    Preprocessing unscaled = input.unscaled();
    Collection<List<byte[]>> groups =
        Partition.sample(parts.train(), 4 * SAMPLE).parallelStream()
            .collect(
                Collectors.groupingBy(
                    example -> table == null ? 0 : example.label(),
                    Collectors.mapping(
                        example -> Encoder.bytes(unscaled.apply(example.input())),
                        Collectors.toList())))
            .values();
    for (int i = 0; i < mean.length; i++) {
      int at = i;
      mean[i] =
          (byte)
              Math.round(
                  groups.stream()
                      .mapToDouble(group ->
                          group.stream()
                              .mapToInt(levels -> levels[at] & 0xff)
                              .average()
                              .orElseThrow())
                      .average()
                      .orElseThrow());
    }
    return new Task(unscaled, parts.classes().size(), parts.train().size(), mean, balance);
  }

  /** A run that the first release began goes on as it did. */
  private static boolean balances(Preprocessing input, TrainingRequest request) {
    String given = request.settings().getOrDefault(ClassBalance.SETTING, "true");
    if (!given.equals("true") && !given.equals("false")) {
      throw new BadInputException(ClassBalance.SETTING + " is true or false, not " + given);
    }
    Columns columns = input.columns();
    return columns != null && !columns.ranked() && given.equals("true");
  }

  /** Takes {@code size} in place of the images' median size if it is given. */
  private static Preprocessing of(List<Example> train, @Nullable Size size) {
    List<Example> sample = Partition.sample(train, SAMPLE);
    int[][] shapes =
        sample.parallelStream()
            .map(Example::image)
            .map(image -> new int[] {isGrey(image) ? 1 : 3, image.height(), image.width()})
            .toArray(int[][]::new);
    int channels = Arrays.stream(shapes).mapToInt(shape -> shape[0]).max().orElseThrow();
    int[] sides =
        size != null
            ? new int[] {size.height(), size.width()}
            : shrunk(median(shapes, 1), median(shapes, 2));
    Preprocessing unit = Preprocessing.unit(channels, sides[0], sides[1]);
    double[] mean = new double[channels];
    double[] std = new double[channels];
    int plane = sides[0] * sides[1];
    for (float[] input :
        sample.parallelStream().map(example -> unit.apply(example.image())).toList()) {
      for (int i = 0; i < input.length; i++) {
        mean[i / plane] += input[i];
        std[i / plane] += (double) input[i] * input[i];
      }
    }
    for (int c = 0; c < channels; c++) {
      double average = mean[c] / plane / sample.size();
      std[c] =
          Math.max(
              0.01,
              rounded(Math.sqrt(Math.max(0, std[c] / plane / sample.size() - average * average))));
      mean[c] = rounded(average);
    }
    return unit.standardised(mean, std);
  }

  private static int[] shrunk(int height, int width) {
    int longer = Math.max(height, width);
    double zoom = longer <= LARGEST_KEPT ? 1 : (double) SHRUNK / longer;
    return new int[] {
      (int) Math.max(1, Math.round(zoom * height)), (int) Math.max(1, Math.round(zoom * width))
    };
  }

  private static int median(int[][] shapes, int axis) {
    return Arrays.stream(shapes)
        .mapToInt(shape -> shape[axis])
        .sorted()
        .toArray()[shapes.length / 2];
  }

  /** Scanners and editors often save grey pictures as RGB. */
  private static boolean isGrey(Image image) {
    byte[] pixels = image.pixels();
    int plane = image.height() * image.width();
    return Arrays.equals(pixels, 0, pixels.length - plane, pixels, plane, pixels.length);
  }

  private static double rounded(double value) {
    return Math.round(value * 1e4) / 1e4;
  }
}
