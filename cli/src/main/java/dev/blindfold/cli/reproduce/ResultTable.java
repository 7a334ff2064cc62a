package dev.blindfold.cli.reproduce;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One table of results, as its JSON file holds it.
 *
 * @param note the method
 * @param rows a cell is text, a number in its column's unit, or null if it was not measured
 * @param plot null if the paper has a table here
 */
public record ResultTable(
    String name,
    String title,
    String note,
    List<Column> columns,
    List<List<@Nullable Object>> rows,
    @JsonIgnore @Nullable Plot plot) {
  /** The cell of a measurement that is undefined for its row. */
  static final String NOT_APPLICABLE = "n/a";

  /** Shares are 0 to 1. */
  public enum Unit {
    /** Text that identifies a row. */
    KEY("%s"),
    TEXT("%s"),
    SHARE("%.2f%%"),
    /** A difference of two shares, printed in percentage points. */
    POINTS("%+.2f"),
    DECIBELS("%.1f dB"),
    SECONDS("%.1f s"),
    NUMBER("%.3f");

    private final String pattern;

    Unit(String pattern) {
      this.pattern = pattern;
    }

    Column of(String title) {
      return new Column(title, this, false);
    }

    /** Returns a column for the paper's figures of the column before it. */
    Column quoted(String title) {
      return new Column(title, this, true);
    }

    /** Returns {@code value} in the unit that is printed: a share becomes a percentage. */
    double scale(double value) {
      return this == SHARE || this == POINTS ? 100 * value : value;
    }

    String format(Object cell) {
      return cell instanceof Number number && this != TEXT && this != KEY
          ? String.format(Locale.ROOT, pattern, scale(number.doubleValue()))
          : cell.toString();
    }
  }

  /**
   * A {@code quoted} column holds a paper's figures. The page prints them in parentheses, in the
   * column before it.
   */
  public record Column(String title, Unit unit, boolean quoted) {}

  ResultTable(
      String name,
      String title,
      String note,
      List<Column> columns,
      List<List<@Nullable Object>> rows) {
    this(name, title, note, columns, rows, null);
  }

  ResultTable withPlot(Plot added) {
    return new ResultTable(name, title, note, columns, rows, added);
  }

  /** Cells from values and optional values, with a list standing for its elements. */
  static List<@Nullable Object> row(Object... cells) {
    List<@Nullable Object> row = new ArrayList<>();
    for (Object cell : cells) {
      for (Object one : cell instanceof List<?> many ? many : List.of(cell)) {
        row.add(one instanceof Optional<?> optional ? optional.orElse(null) : one);
      }
    }
    return row;
  }

  /** Percentages as a paper prints them, separated by spaces, as shares; a dash is none. */
  static List<Optional<Double>> percentages(String figures) {
    return Pattern.compile(" ")
        .splitAsStream(figures)
        .map(figure ->
            figure.equals("-")
                ? Optional.<Double>empty()
                : Optional.of(new BigDecimal(figure).movePointLeft(2).doubleValue()))
        .toList();
  }

  /** Returns the rows that have at least one measured cell. */
  List<List<@Nullable Object>> findMeasuredRows() {
    return rows.stream().filter(this::isMeasured).toList();
  }

  /**
   * Returns the first key of each row with no measurement, and the keys and column of each other
   * cell without one. A table with no measurement at all gives only its name.
   */
  List<String> findUnmeasured() {
    if (findMeasuredRows().isEmpty()) {
      return List.of(name);
    }
    List<String> unmeasured = new ArrayList<>();
    for (List<@Nullable Object> row : rows) {
      if (isMeasured(row)) {
        findMeasurementColumns()
            .filter(column -> row.get(column) == null)
            .mapToObj(column ->
                "%s for %s in %s".formatted(columns.get(column).title(), row.getFirst(), name))
            .forEach(unmeasured::add);
      } else {
        unmeasured.add(String.valueOf(row.getFirst()));
      }
    }
    return unmeasured;
  }

  private boolean isMeasured(List<@Nullable Object> row) {
    return findMeasurementColumns()
        .anyMatch(column -> row.get(column) != null && !NOT_APPLICABLE.equals(row.get(column)));
  }

  private IntStream findMeasurementColumns() {
    return findPrintedColumns().filter(column -> columns.get(column).unit() != Unit.KEY);
  }

  private IntStream findPrintedColumns() {
    return IntStream.range(0, columns.size()).filter(column -> !columns.get(column).quoted());
  }

  /** Returns the heading, the note and the measured rows. */
  public String markdown() {
    String heading = "## " + name + "\n\n**" + title + ".** " + note + "\n\n";
    if (findMeasuredRows().isEmpty()) {
      return heading + "Not measured: its data set is missing.\n";
    }
    return heading
        + formatTable(
            findPrintedColumns().mapToObj(column -> columns.get(column).title()).toList(),
            findMeasuredRows().stream()
                .map(row ->
                    findPrintedColumns().mapToObj(column -> formatCell(row, column)).toList())
                .toList());
  }

  private String formatCell(List<@Nullable Object> row, int column) {
    Object cell = row.get(column);
    int next = column + 1;
    Object quoted = next < columns.size() && columns.get(next).quoted() ? row.get(next) : null;
    return (cell == null ? "–" : columns.get(column).unit().format(cell))
        + (quoted == null ? "" : " (" + columns.get(next).unit().format(quoted) + ")");
  }

  /** Returns a Markdown table. */
  static String formatTable(List<String> header, List<List<String>> rows) {
    return formatLine(header.stream())
        + "|---".repeat(header.size())
        + "|\n"
        + rows.stream().map(row -> formatLine(row.stream())).collect(Collectors.joining());
  }

  private static String formatLine(Stream<String> cells) {
    return cells.collect(Collectors.joining(" | ", "| ", " |\n"));
  }
}
