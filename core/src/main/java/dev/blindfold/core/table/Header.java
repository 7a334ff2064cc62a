package dev.blindfold.core.table;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where a table's records begin, and what its columns are called.
 *
 * @param names as written, or else the columns' numbers from 1
 * @param above how many lines, not counting blank ones, are a title or the header
 */
record Header(List<String> names, boolean written, int above) {
  private static final Pattern NO_WORD = Pattern.compile("(?U)[^\\w+]");

  /** Judges by a file's first lines, and by the names that its reader expects. */
  static Header of(List<Line> lines, Collection<String> expected, Predicate<String> known) {
    int width = usualWidth(lines);
    int title = (int) lines.stream().takeWhile(line -> 2 * line.filled() <= width).count();
    for (int i = Math.min(title, lines.size() - 1); i >= 0; i--) {
      Line line = lines.get(i);
      long held = expected.stream().filter(name -> holds(line, name)).count();
      if (held > 0 && 2 * held >= expected.size()) {
        return at(line, i);
      }
    }
    if (title < lines.size()
        && isHeader(lines.get(title), lines.subList(title + 1, lines.size()), known)) {
      return at(lines.get(title), title);
    }
    // Above a header, short lines are a title. Above data, lines with a number may be data too.
    return numbered(
        fullWidth(lines, width),
        (int)
            lines.stream()
                .limit(title)
                .takeWhile(line -> line.cells().stream().noneMatch(Cells::looksNumeric))
                .count());
  }

  static Header numbered(int width, int above) {
    return new Header(
        IntStream.rangeClosed(1, width).mapToObj(Integer::toString).toList(), false, above);
  }

  /** R writes a name before each row, and nothing above those names. This adds the empty name. */
  Header overRowNames(List<Line> lines, Dialect dialect) {
    List<Line> rows = lines.stream().skip(above).filter(line -> !isRepeatedBy(line)).toList();
    if (!written
        || names.contains("")
        || lines.get(above - 1).cells().size() != names.size()
        || !rows.stream().allMatch(row -> row.cells().size() == names.size() + 1)
        || rows.stream().noneMatch(row -> row.width() > names.size())) {
      return this;
    }
    List<String> first = rows.stream().map(row -> row.cell(0)).toList();
    // Between commas, a stray decimal comma also makes a row one cell longer.
    boolean numbered =
        dialect.separator() == ','
            ? first.size() > 2 && first.equals(numbered(first.size(), 0).names)
            : first.stream().allMatch(cell -> cell.matches("\\d+"));
    boolean named = first.stream().noneMatch(Cells::looksNumeric);
    return Set.copyOf(first).size() == first.size()
            && (dialect.startsQuoted() || (names.size() > 1 && (numbered || named)))
        ? new Header(Stream.concat(Stream.of(""), names.stream()).toList(), true, above)
        : this;
  }

  boolean isRepeatedBy(Line line) {
    List<String> cells = line.cells().subList(0, line.width());
    return cells.equals(names)
        || (cells.size() == names.size() - 1
            && names.getFirst().isEmpty()
            && cells.equals(names.subList(1, names.size())));
  }

  static Header at(Line line, int index) {
    return new Header(line.cells().subList(0, line.width()), true, index + 1);
  }

  /**
   * Whether two names differ at most in case, in how they write one number, or as an export does.
   */
  static boolean alike(String one, String other) {
    return one.equalsIgnoreCase(other)
        || identifier(one).equals(other)
        || identifier(other).equals(one)
        || (Cells.looksNumeric(one) && value(one) == value(other));
  }

  /** What skl2onnx calls the input for a column of this name. */
  private static String identifier(String name) {
    String word = NO_WORD.matcher(name).replaceAll("_");
    return !word.isEmpty() && Character.isDigit(word.charAt(0)) && !Cells.looksNumeric(name)
        ? "_" + word
        : word;
  }

  private static double value(String name) {
    return Numerals.POINT.parse(name.replace(',', '.'));
  }

  private static boolean holds(Line line, String name) {
    return line.cells().contains(name) || line.cells().stream().anyMatch(cell -> alike(cell, name));
  }

  /** The commonest width, and of equals the greater. */
  private static int usualWidth(List<Line> lines) {
    return lines.stream()
        .collect(Collectors.groupingBy(Line::width, Collectors.counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry::getKey))
        .map(Map.Entry::getKey)
        .orElse(0);
  }

  /** The last column may be empty in most lines, which then have its separator all the same. */
  private static int fullWidth(List<Line> lines, int usual) {
    int written =
        lines.stream()
            .filter(line -> line.width() == usual)
            .mapToInt(line -> line.cells().size())
            .min()
            .orElse(0);
    return lines.stream().mapToInt(Line::width).filter(width -> width <= written).max().orElse(0);
  }

  /** Whether most of a line's cells are values: known ones, or ones that recur in their columns. */
  private static boolean hasValues(Line first, List<Line> below, Predicate<String> known) {
    List<Line> others = below.stream().filter(line -> !line.cells().equals(first.cells())).toList();
    long values =
        IntStream.range(0, first.width())
            .filter(i -> {
              String cell = first.cell(i);
              return !cell.isEmpty()
                  && (Cells.isMissing(cell)
                      || !Double.isNaN(Cells.truth(cell))
                      || known.test(cell)
                      || others.stream().anyMatch(line -> line.cell(i).equals(cell)));
            })
            .count();
    return 2 * values > first.filled();
  }

  /** A header has words above most of the numbers, or counts its columns as pandas does. */
  private static boolean isHeader(Line first, List<Line> below, Predicate<String> known) {
    List<String> numbers = first.cells().stream().filter(Cells::looksNumeric).toList();
    if (numbers.isEmpty()) {
      return !hasValues(first, below, known);
    }
    if (numbers.size() > 3
        && IntStream.range(0, numbers.size())
            .allMatch(i -> numbers.get(i).equals(Integer.toString(i)))) {
      return true;
    }
    List<String> aboveNumbers =
        IntStream.range(0, first.cells().size())
            .filter(i -> Numerals.fill(below, i))
            .mapToObj(first::cell)
            .toList();
    return 2
            * aboveNumbers.stream()
                .filter(c -> !Cells.isMissingNumber(c) && !Cells.looksNumeric(c))
                .count()
        > aboveNumbers.size();
  }
}
