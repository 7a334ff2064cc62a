package dev.blindfold.bench;

import dev.blindfold.client.Classifier;
import dev.blindfold.core.table.Row;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/**
 * Times a table through the Java API. Takes MODEL and FILE.csv, and for mpc over HTTP the leader's
 * URL and the follower's name.
 */
public final class Rows {
  private static final int SINGLES = 500;

  private Rows() {}

  public static void main(String[] args) {
    Classifier.Builder builder = Classifier.builder(Path.of(args[0]));
    if (args.length > 2) {
      builder.server(URI.create(args[2])).followerName(args[3]);
    }
    try (Classifier classifier = builder.open()) {
      long start = System.nanoTime();
      List<Row> rows = classifier.rows(Path.of(args[1]));
      classifier.classify(rows);
      long between = System.nanoTime();
      rows.subList(0, SINGLES).forEach(classifier::classify);
      System.out.printf(
          Locale.ROOT,
          "%.2f ms | %.1f s%n",
          (System.nanoTime() - between) / 1e6 / SINGLES,
          (between - start) / 1e9);
    }
  }
}
