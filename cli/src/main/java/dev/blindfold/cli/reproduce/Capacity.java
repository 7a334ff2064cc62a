package dev.blindfold.cli.reproduce;

import dev.blindfold.audit.capacity.Retrieval;
import dev.blindfold.cli.reproduce.Measurement.Retrieved;
import dev.blindfold.cli.reproduce.ResultTable.Unit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@link Retrieval} as a table. */
final class Capacity {
  private static final List<Integer> PAIR_COUNTS = List.of(1, 4, 16, 64, 256, 512);
  private static final List<String> CASES =
      List.of("Present", "Absent", "Naive, present", "Naive, absent");

  private Capacity() {}

  static ResultTable table(String name, Lab lab) {
    Optional<Retrieved> record = lab.retrieved(Capacity::measureResponses);
    List<List<@Nullable Object>> rows = new ArrayList<>();
    SequencedMap<String, double[]> deviations = new LinkedHashMap<>();
    record.ifPresent(found -> {
      for (int row = 0; row < PAIR_COUNTS.size(); row++) {
        rows.add(ResultTable.row(PAIR_COUNTS.get(row), formatRow(found, row)));
      }
      for (int column : new int[] {0, 2}) {
        deviations.put(
            CASES.get(column),
            Arrays.stream(found.deviations()).mapToDouble(row -> row[column]).toArray());
      }
    });
    return new ResultTable(
        name,
        "Retrieval from a sum of bound pairs",
        "A cell is the mean and standard deviation of x · (B ⊕ y†) over "
            + Retrieval.PROBES
            + " pairs of 32×32 terms. It should be 1 for a pair in B and 0 for one that is not."
            + " Naive secrets have no projection.",
        Stream.concat(Stream.of(Unit.KEY.of("Pairs in B")), CASES.stream().map(Unit.TEXT::of))
            .toList(),
        rows,
        new Plot(
            Plot.Style.LINES,
            "Pairs in B",
            "Standard deviation",
            PAIR_COUNTS.stream().map(String::valueOf).toList(),
            deviations));
  }

  private static List<String> formatRow(Retrieved record, int row) {
    return IntStream.range(0, CASES.size())
        .mapToObj(column ->
            String.format(
                Locale.ROOT,
                "%.2f ± %.2f",
                record.means()[row][column],
                record.deviations()[row][column]))
        .toList();
  }

  private static Retrieved measureResponses() {
    double[][] means = new double[PAIR_COUNTS.size()][CASES.size()];
    double[][] deviations = new double[PAIR_COUNTS.size()][CASES.size()];
    for (int row = 0; row < means.length; row++) {
      int column = 0;
      for (boolean projection : new boolean[] {true, false}) {
        for (double[] values : Retrieval.responses(PAIR_COUNTS.get(row), projection)) {
          double mean = Arrays.stream(values).average().orElseThrow();
          means[row][column] = mean;
          deviations[row][column++] =
              Math.sqrt(
                  Arrays.stream(values).map(x -> (x - mean) * (x - mean)).average().orElseThrow());
        }
      }
    }
    return new Retrieved(means, deviations);
  }
}
