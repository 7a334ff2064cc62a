package dev.blindfold.cli.measure;

import dev.blindfold.device.Text;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a model's answers fall for each class.
 *
 * @param matrix a row for each true class and a column for each answer, in the order of {@code
 *     classes}
 * @param recall the share of each class that was answered rightly; null for a class with no
 *     examples
 */
public record Confusion(List<String> classes, int[][] matrix, List<@Nullable Double> recall) {

  /** A matrix of more classes is too wide for a terminal. */
  private static final int WIDEST = 12;

  /** With more classes than this, only those with the lowest recall are printed. */
  private static final int LONGEST = 30;

  static Confusion of(List<String> classes, int[] truth, int[] answers) {
    int[][] matrix = new int[classes.size()][classes.size()];
    for (int i = 0; i < truth.length; i++) {
      matrix[truth[i]][answers[i]]++;
    }
    List<@Nullable Double> recall = new ArrayList<>();
    for (int label = 0; label < matrix.length; label++) {
      int size = Arrays.stream(matrix[label]).sum();
      recall.add(size == 0 ? null : (double) matrix[label][label] / size);
    }
    return new Confusion(classes, matrix, recall);
  }

  void print(PrintWriter out) {
    boolean whole = classes.size() <= WIDEST;
    List<Integer> present =
        IntStream.range(0, classes.size()).filter(label -> size(label) > 0).boxed().toList();
    List<Integer> shown =
        present.size() <= LONGEST
            ? present
            : present.stream()
                .sorted(Comparator.comparingDouble(this::share))
                .limit(LONGEST)
                .toList();
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        row(
            "True class",
            "Inputs",
            "Recall",
            whole
                ? classes.stream().map(name -> "as " + name)
                : Stream.of("Most often taken for")));
    for (int label : shown) {
      rows.add(
          row(
              classes.get(label),
              Text.count(size(label)),
              Text.percent(share(label)),
              whole
                  ? Arrays.stream(matrix[label]).mapToObj(Text::count)
                  : commonestError(label).stream()));
    }
    Text.table(out, rows);
    if (shown.size() < present.size()) {
      out.println(
          "These are the "
              + LONGEST
              + " classes with the lowest recall; --json has all "
              + present.size());
    }
  }

  private static List<String> row(String name, String size, String recall, Stream<String> rest) {
    return Stream.concat(Stream.of(name, size, recall), rest).toList();
  }

  private int size(int label) {
    return Arrays.stream(matrix[label]).sum();
  }

  private double share(int label) {
    return Objects.requireNonNull(recall.get(label));
  }

  private Optional<String> commonestError(int label) {
    return IntStream.range(0, classes.size())
        .filter(answer -> answer != label && matrix[label][answer] > 0)
        .boxed()
        .max(Comparator.comparingInt(answer -> matrix[label][answer]))
        .map(answer -> classes.get(answer) + " (" + Text.count(matrix[label][answer]) + ")");
  }
}
