package dev.blindfold.bench;

import dev.blindfold.client.Classifier;
import dev.blindfold.core.table.Row;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * Times a model of tables through the API: {@code RowTimes MODEL FILE.csv [URL [FOLLOWER]]}. It
 * prints the seconds to read the file, the seconds to classify all of its rows, and the median
 * milliseconds for a lone row after that.
 */
public final class RowTimes {
  private static final int LONE_ROWS = 1_000;

  private RowTimes() {}

  public static void main(String[] arguments) {
    Classifier.Builder builder = Classifier.builder(Path.of(arguments[0]));
    if (arguments.length > 2) {
      builder.server(URI.create(arguments[2]));
    }
    if (arguments.length > 3) {
      builder.followerName(arguments[3]);
    }
    try (Classifier classifier = builder.open()) {
      long start = System.nanoTime();
      List<Row> rows = classifier.rows(Path.of(arguments[1]));
      long read = System.nanoTime();
      classifier.classify(rows);
      long classified = System.nanoTime();
      long[] times = new long[LONE_ROWS];
      for (int i = 0; i < times.length; i++) {
        times[i] = -System.nanoTime();
        classifier.classify(rows.get(i % rows.size()));
        times[i] += System.nanoTime();
      }
      Arrays.sort(times);
      System.out.printf(
          Locale.ROOT,
          "%.2f %.2f %.3f%n",
          (read - start) / 1e9,
          (classified - read) / 1e9,
          times[LONE_ROWS / 2] / 1e6);
    }
  }
}
