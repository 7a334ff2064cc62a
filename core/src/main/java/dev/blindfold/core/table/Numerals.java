package dev.blindfold.core.table;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** How one file writes its numbers: with a decimal point or a decimal comma. */
enum Numerals {
  POINT('.', ','),
  COMMA(',', '.'),
  /** Nothing in the file tells, so it reads only whole numbers: 1,234 and 1.234 could be either. */
  UNKNOWN('\0', '\0');

  private final char point;
  private final Pattern pattern;

  Numerals(char point, char thousands) {
    this.point = point;
    String fraction = "(?:[" + point + "]\\d*)?";
    this.pattern =
        Pattern.compile(
            "[+\u2212-]?(?:(?:\\d+"
                + fraction
                + "|["
                + point
                + "]\\d+)(?:[eE][+-]?\\d+)?|[1-9]\\d{0,2}(?:[ '\u2019\u202f"
                + thousands
                + "]\\d{3})++"
                + fraction
                + ")");
  }

  /** Whether numbers fill most of a column's cells that are not empty. */
  static boolean fill(List<Line> lines, int column) {
    List<String> cells =
        lines.stream()
            .map(line -> line.cell(column))
            .filter(cell -> !Cells.isMissingNumber(cell))
            .toList();
    return 2 * cells.stream().filter(Cells::looksNumeric).count() > cells.size();
  }

  /** What one column's cells say about their style. */
  static final class Tally {
    private long votes;
    private boolean decided;
    private boolean hundreds;
    private boolean commas;
    private boolean points;
    private long doubtful;
    private boolean padded;

    private boolean counts;

    void add(String cell) {
      if (cell.isEmpty()
          || Character.isLetter(cell.charAt(0))
          || (!Character.isDigit(cell.charAt(0)) && Cells.isMissingNumber(cell))) {
        return;
      }
      counts = counts || !Set.of("0", "1").contains(Cells.tidied(cell));
      if (cell.indexOf('.') < 0 && cell.indexOf(',') < 0) {
        hundreds |= cell.length() >= 3;
        return;
      }
      if (Cells.isPlainNumber(cell, '.') && cell.length() - cell.indexOf('.') != 4) {
        votes--;
        decided = true;
        return;
      }
      boolean point = POINT.pattern.matcher(cell).matches();
      boolean comma = COMMA.pattern.matcher(cell).matches();
      votes += Boolean.compare(comma, point);
      decided |= point != comma;
      if (point && comma) {
        doubtful++;
        commas |= cell.contains(",");
        points |= cell.contains(".");
        padded |= cell.endsWith("0");
      }
    }

    /** Whether the column has no number but 0 and 1. */
    boolean isBinary() {
      return !counts;
    }

    /**
     * The file's style, unless this column speaks against it: a program that writes 850 with no
     * decimals does not write 1.04 as 1.040, nor always three of them.
     */
    Numerals within(Numerals file) {
      boolean marked = file == POINT ? points : commas;
      return marked && !decided && hundreds && (padded || doubtful >= 5) ? UNKNOWN : file;
    }
  }

  /**
   * The style of most of the cells that fit only one. If no cell tells, a file with the training
   * file's separator has its style too.
   *
   * @param trained the training file's {@link #notation}
   */
  static Numerals of(Collection<Tally> columns, char separator, String trained) {
    Predicate<Predicate<Tally>> any = clue -> columns.stream().anyMatch(clue);
    if (any.test(column -> column.decided)) {
      return columns.stream().mapToLong(column -> column.votes).sum() > 0 ? COMMA : POINT;
    }
    for (Numerals style : List.of(POINT, COMMA)) {
      if (style.notation(separator).equals(trained)) {
        return style;
      }
    }
    // Semicolons come with decimal commas, and tabs may.
    boolean doubt =
        trained.endsWith(",")
            || separator == ';'
            || any.test(
                column -> column.commas || (separator != ',' && column.points && column.hundreds));
    return !doubt && any.test(column -> column.points) ? POINT : UNKNOWN;
  }

  /** The separator and then the decimal mark, or nothing if the mark is unknown. */
  String notation(char separator) {
    return this == UNKNOWN ? "" : "" + separator + point;
  }

  /** NaN if the cell is not a finite number in this style. */
  double parse(String cell) {
    if (Cells.isPlainNumber(cell, point)) {
      return finite(cell.replace(',', '.'));
    }
    if (!pattern.matcher(cell).matches() || cell.indexOf('\0') >= 0) {
      return Double.NaN;
    }
    StringBuilder plain = new StringBuilder();
    for (int i = 0; i < cell.length(); i++) {
      char c = cell.charAt(i);
      if (c == point || ".,' \u2019\u202f".indexOf(c) < 0) {
        plain.append(c == point ? '.' : c == '\u2212' ? '-' : c);
      }
    }
    return finite(plain.toString());
  }

  private static double finite(String plain) {
    double value = Double.parseDouble(plain);
    return Double.isFinite(value) ? value + 0.0 : Double.NaN;
  }
}
