package dev.blindfold.train;

import static java.util.Objects.requireNonNull;

import dev.blindfold.core.Progress;
import dev.blindfold.core.table.Column;
import dev.blindfold.core.table.Column.Affine;
import dev.blindfold.core.table.Column.Compressed;
import dev.blindfold.core.table.Columns;
import dev.blindfold.core.table.Row;
import dev.blindfold.data.Example;
import dev.blindfold.data.Partition;
import dev.blindfold.data.TableLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Fits each column's scale to the training rows. Every device gets these numbers, so none may be
 * one person's value: each is a statistic of several rows, rounded to a coarse grid of irrational
 * steps.
 */
final class ColumnScales {
  private static final int SAMPLE_CELLS = 2_000_000;

  /** The fewest rows that may decide a spread. */
  private static final int FEW = 3;

  private static final int KNOTS = 64;

  private ColumnScales() {}

  /**
   * With {@code ranked}, as nearly the first release's ranks as can be without its stored values.
   */
  static Columns fit(TableLayout table, List<Example> rows, boolean ranked) {
    Map<String, Column> features = new TreeMap<>(Vocabulary.fit(table, rows));
    List<String> names =
        table.features().keySet().stream().filter(name -> !features.containsKey(name)).toList();
    List<Example> sample =
        Partition.sample(rows, Math.clamp(SAMPLE_CELLS / table.features().size(), 500, 50_000));
    double[][] values = new double[names.size()][sample.size()];
    for (int row = 0; row < sample.size(); row++) {
      Map<String, Double> cells = cells(sample.get(row));
      for (int column = 0; column < values.length; column++) {
        values[column][row] = requireNonNull(cells.get(names.get(column)));
      }
    }
    // A rare value may be missing from the sample.
    Set<String> constant = new HashSet<>(names);
    Map<String, Double> first = new HashMap<>();
    for (int row = 0; row < rows.size() && !constant.isEmpty(); row++) {
      Row cells = (Row) rows.get(row).input();
      constant.removeIf(name -> {
        double value = cells.number(name);
        return !Double.isNaN(value) && first.computeIfAbsent(name, _ -> value) != value;
      });
    }
    for (int i = 0; i < values.length; i++) {
      String name = names.get(i);
      double[] sorted =
          Arrays.stream(values[i]).filter(value -> !Double.isNaN(value)).sorted().toArray();
      Affine logLike = logLike(sorted);
      Compressed column =
          new Compressed(
              name,
              requireNonNull(table.features().get(name)),
              table.notation(),
              constant.contains(name)
                  ? new Affine(0, 0)
                  : logLike != null ? logLike : standard(sorted),
              logLike != null ? recentred(logLike, sorted) : Affine.NONE);
      features.put(name, ranked ? ranks(column, sorted) : column);
    }
    return new Columns(
        List.copyOf(features.values()), table.label(), table.labelPosition(), table.width());
  }

  /** Says what became of each column that is more, or less, than a number. */
  static void describe(Columns columns, Progress progress) {
    Map<String, List<String>> groups = new TreeMap<>();
    for (Column column :
        columns.features().stream().sorted(Comparator.comparingInt(Column::position)).toList()) {
      String group =
          switch (column) {
            case Column.Words words when words.words().equals(List.of("")) ->
                "These columns have no word that several training rows share, and will not affect"
                    + " answers";
            case Column.Words _ -> "Columns of words";

            case Compressed scaled when scaled.before().gain() == 0 ->
                "These columns have only one number in the training rows, so another will not"
                    + " affect answers";
            case Compressed _, Column.Ranked _, Column.Raw _ -> "";
          };
      groups.computeIfAbsent(group, _ -> new ArrayList<>()).add(column.name());
    }
    groups.remove("");
    groups.forEach((group, names) -> progress.note(group + ": " + String.join(", ", names)));
  }

  /** By the median and the median deviation, which outliers do not move. */
  private static Affine standard(double[] sorted) {
    if (sorted.length < FEW) {
      return Affine.NONE;
    }
    double median = sorted[sorted.length / 2];
    double[] deviations = distances(sorted, median);
    if (deviations.length < FEW) {
      return Affine.NONE;
    }
    double spread =
        coarse(1.5 * deviations[Math.min(deviations.length / 2, deviations.length - FEW)]);
    return new Affine((Math.floor(median / spread * 2) + 0.5) / 2 * spread, 1 / spread);
  }

  /** Where values span orders of magnitude, the small ones need to stay apart too. */
  private static @Nullable Affine logLike(double[] sorted) {
    double[] sizes = distances(sorted, 0);
    int count = sizes.length;
    return count >= 4 * FEW && sizes[3 * count / 4] > 8 * sizes[count / 4]
        ? new Affine(0, 1 / coarse(sizes[Math.max(FEW, count / 10)]))
        : null;
  }

  private static Affine recentred(Affine logLike, double[] sorted) {
    Affine standard =
        standard(Arrays.stream(sorted).map(logLike::apply).map(Compressed::compress).toArray());
    return new Affine(standard.centre(), Math.min(1, standard.gain()));
  }

  /** Those that are not zero, in order. */
  private static double[] distances(double[] values, double from) {
    return Arrays.stream(values)
        .map(value -> Math.abs(value - from))
        .filter(d -> d > 0)
        .sorted()
        .toArray();
  }

  /** The nearest odd power of the fourth root of 2. */
  private static double coarse(double size) {
    return Math.pow(
        2, (Math.floor(Math.clamp(2 * Math.log(size) / Math.log(2), -2000, 2000)) + 0.5) / 2);
  }

  /**
   * The first release's ranks, read off at even steps of {@code scale} and not at training values.
   */
  private static Column ranks(Compressed scale, double[] sorted) {
    double[] quantiles =
        IntStream.rangeClosed(0, KNOTS)
            .mapToDouble(step -> sorted[(int) ((long) step * (sorted.length - 1) / KNOTS)])
            .distinct()
            .toArray();
    double[] middles =
        Arrays.stream(quantiles)
            .map(knot ->
                Arrays.stream(sorted)
                    .map(value -> value < knot ? 1 : value == knot ? 0.5 : 0)
                    .sum())
            .toArray();
    double span = Math.max(1, middles[middles.length - 1] - middles[0]);
    Column.Ranked exact =
        new Column.Ranked(
            scale.name(),
            scale.position(),
            quantiles,
            Arrays.stream(middles).map(middle -> (middle - middles[0]) / span).toArray());
    double[] knots =
        IntStream.range(-16, 16)
            .mapToDouble(step -> scale.unscaled((step + 0.5) / 5))
            .distinct()
            .toArray();
    double[] ranks = Arrays.stream(knots).map(knot -> exact.scaled(knot) / 255).toArray();
    ranks[ranks.length - 1] = 1;
    ranks[0] = 0;
    return new Column.Ranked(scale.name(), scale.position(), knots, ranks);
  }

  private static Map<String, Double> cells(Example example) {
    return ((Row) example.input()).values();
  }
}
