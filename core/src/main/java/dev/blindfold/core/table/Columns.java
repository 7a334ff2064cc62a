package dev.blindfold.core.table;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Input;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The columns that a model reads.
 *
 * @param label the name of the training file's label column
 * @param labelPosition its place there, or -1 if the training file is not known
 * @param width how many columns that file had
 */
public record Columns(List<Column> features, String label, int labelPosition, int width) {

  public Columns {
    BadInputException.requireSound(
        features.stream().map(Column.Ranked.class::isInstance).distinct().count() == 1,
        "its columns are not scaled alike");
    BadInputException.requireSound(
        features.stream().map(Column::name).distinct().count() == features.size(),
        "two of its columns have one name");
  }

  /** For an imported model. Columns that are called 1, 2 and so on are matched by their places. */
  public static Columns of(List<? extends Column> features) {
    return new Columns(List.copyOf(features), "", -1, features.size());
  }

  /** Whether the features are the first release's ranks. */
  public boolean ranked() {
    return features.getFirst() instanceof Column.Ranked;
  }

  /** How many of a network's inputs the features fill. */
  public int size() {
    int size = 0;
    for (Column column : features) {
      size += column.size();
    }
    return size;
  }

  /** What each of those inputs holds, such as {@code age} or {@code sex: male}. */
  public List<String> inputNames() {
    return features.stream().flatMap(column -> column.inputNames().stream()).toList();
  }

  /** The names of the columns of words. */
  public Set<String> words() {
    return features.stream()
        .filter(Column.Words.class::isInstance)
        .map(Column::name)
        .collect(Collectors.toSet());
  }

  /** The training file's separator and decimal mark, or nothing if they are not known. */
  public String notation() {
    return features.stream()
        .filter(Column.Compressed.class::isInstance)
        .map(column -> ((Column.Compressed) column).notation())
        .findFirst()
        .orElse("");
  }

  /** The lowest and the highest that {@link #scaled} gives. */
  public double[] range() {
    return new double[] {
      features.stream().mapToDouble(column -> column.range()[0]).min().orElseThrow(),
      features.stream().mapToDouble(column -> column.range()[1]).max().orElseThrow()
    };
  }

  /** Refuses what {@link #scaled} would, at less cost. */
  public Row checked(Input input) {
    Row row = row(input);
    for (Column column : features) {
      column.check(row);
    }
    return row;
  }

  /** A network's inputs for a {@link Row}, or for {@link Numbers}. */
  public float[] scaled(Input input) {
    Row row = row(input);
    float[] values = new float[size()];
    int at = 0;
    for (Column column : features) {
      column.encode(row, values, at);
      at += column.size();
    }
    return values;
  }

  /** A row that {@link #scaled} takes to these inputs, or as near as a row can come. */
  public Row unscaled(double[] scaled) {
    Map<String, Object> cells = new HashMap<>();
    int at = 0;
    for (Column column : features) {
      cells.put(column.name(), column.decode(scaled, at));
      at += column.size();
    }
    return Row.of(cells);
  }

  /** The columns in which a row has no number, or a word that the model does not know. */
  public List<String> unknown(Row row) {
    List<String> names = new ArrayList<>();
    for (Column column : features) {
      if (!column.knows(row)) {
        names.add(column.name());
      }
    }
    return names;
  }

  /** A {@link Row} as it is, or {@link Numbers} under their columns' names. */
  public Row row(Input input) {
    return switch (input) {
      case Row row -> row;
      case Numbers(float[] numbers) when numbers.length == features.size() -> {
        List<Column> ordered = new ArrayList<>(features);
        ordered.sort(Comparator.comparingInt(Column::position));
        Map<String, Double> values = HashMap.newHashMap(numbers.length);
        for (int i = 0; i < numbers.length; i++) {
          values.put(ordered.get(i).name(), (double) numbers[i]);
        }
        yield new Row(values);
      }
      default ->
          throw new BadInputException(
              "the model takes rows of a table with " + features.size() + " columns, not " + input);
    };
  }
}
