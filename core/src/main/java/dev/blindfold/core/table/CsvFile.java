package dev.blindfold.core.table;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.ClassNames;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The cells of a CSV file of any length, whatever its separator, below any title and its header.
 */
public final class CsvFile {
  /** The names that are taken for tables in a folder, where a .txt is more likely a note. */
  public static final Pattern SURELY_A_TABLE = Pattern.compile("(?is).*\\.[ct]sv");

  /** Only in the last row, and only if no other row has it, since a class may have such a name. */
  private static final Pattern TOTAL = Pattern.compile("(?i)((grand |sub-?)?totals?|sum):?");

  private final Dialect dialect;
  private final Header header;
  private final List<Line> sample;

  private CsvFile(Dialect dialect, Function<List<Line>, Header> findHeader) {
    List<Line> first = dialect.scan(lines -> lines.limit(2 * Dialect.SAMPLE).toList());
    this.dialect = dialect;
    this.header = findHeader.apply(first);
    this.sample = first.subList(header.above(), first.size());
    if (sample.isEmpty()) {
      throw new BadInputException(
          this + (header.written() ? " has a header but no rows" : " holds no table"));
    }
    header.names().forEach(name -> requireUnicode(name, "its header"));
    sample.forEach(this::requireWidth);
  }

  /** A line that has half of the {@code expected} names is the header, even if they are numbers. */
  public static CsvFile open(Path file, Collection<String> expected) {
    return open(file, expected, _ -> false);
  }

  /**
   * As {@link #open(Path, Collection)}; a line of cells that are {@code known} words is a record.
   */
  static CsvFile open(Path file, Collection<String> expected, Predicate<String> known) {
    Dialect dialect = Dialect.of(file);
    return new CsvFile(
        dialect, lines -> Header.of(lines, expected, known).overRowNames(lines, dialect));
  }

  public static boolean hasCsvName(Path file) {
    return file.toString().matches("(?is).*\\.(csv|tsv|data|txt)") && !Files.isDirectory(file);
  }

  /** This file, with what was taken for its first record as its header. */
  public CsvFile withHeader() {
    return new CsvFile(dialect, _ -> Header.at(first(), header.above()));
  }

  /** This file, which has no header, with empty columns at its end counted too. */
  CsvFile widened(int width) {
    return new CsvFile(dialect, _ -> Header.numbered(width, header.above()));
  }

  public boolean hasHeader() {
    return header.written();
  }

  /** The header's names, or the columns' numbers from 1 if there is none. */
  public List<String> names() {
    return header.names();
  }

  public Line first() {
    return sample.getFirst();
  }

  /** The position of the column with this name or, failing that, this number from 1. */
  public int find(String column) {
    int named = named(column);
    if (named < 0
        && !(column.matches("[1-9]\\d{0,8}") && Integer.parseInt(column) <= names().size())) {
      throw new BadInputException(
          this
              + " has no column "
              + column
              + "; its "
              + names().size()
              + " columns begin "
              + names().subList(0, Math.min(8, names().size())));
    }
    return named >= 0 ? named : Integer.parseInt(column) - 1;
  }

  /** An exact match wins over one that differs in case; -1 if there is none. */
  int named(String name) {
    String normal = ClassNames.normal(name);
    Predicate<String> same =
        names().contains(name) ? name::equals : other -> Header.alike(normal, other);
    int[] found =
        IntStream.range(0, names().size()).filter(i -> same.test(names().get(i))).toArray();
    if (found.length > 1) {
      throw new BadInputException(this + " has " + found.length + " columns called " + name);
    }
    return found.length == 0 ? -1 : found[0];
  }

  /** Whether most of a column is numbers. */
  public boolean isNumeric(int column) {
    return Numerals.fill(sample, column);
  }

  /** One pass over the records. Files that were joined repeat their header, which is no record. */
  public <T> T scan(Function<Stream<Line>, T> use) {
    boolean words = !names().stream().allMatch(Cells::looksNumeric);
    return dialect.scan(lines ->
        use.apply(lines.skip(header.above()).filter(line -> !words || !header.isRepeatedBy(line))));
  }

  /**
   * Each line's cells in the given columns, under the given names.
   *
   * @param words the names of those that do not hold numbers
   * @param trained the training file's {@link Rows#notation}, or nothing
   */
  public Rows rows(Map<String, Integer> columns, Set<String> words, String trained) {
    int[] numeric =
        columns.entrySet().stream()
            .filter(column -> !words.contains(column.getKey()))
            .mapToInt(Map.Entry::getValue)
            .toArray();
    List<Numerals.Tally> tallies =
        Stream.generate(Numerals.Tally::new).limit(numeric.length).toList();
    scan(lines -> {
      lines.forEach(line -> {
        for (int i = 0; i < numeric.length; i++) {
          tallies.get(i).add(line.cell(numeric[i]));
        }
      });
      return true;
    });
    Numerals style = Numerals.of(tallies, dialect.separator(), trained);
    Map<Integer, Style> styles = new HashMap<>();
    for (int i = 0; i < numeric.length; i++) {
      styles.put(numeric[i], new Style(tallies.get(i).within(style), tallies.get(i).isBinary()));
    }
    return new Rows(columns, styles, style.notation(dialect.separator()));
  }

  /** How a column writes its numbers, and whether true and false may stand for them. */
  private record Style(Numerals numerals, boolean binary) {}

  /** The rows of a file, which are read again for each pass. */
  public final class Rows {
    private final Map<String, Integer> columns;
    private final Map<Integer, Style> styles;
    private final String notation;

    private Rows(Map<String, Integer> columns, Map<Integer, Style> styles, String notation) {
      this.columns = columns;
      this.styles = styles;
      this.notation = notation;
    }

    /** The file's separator and decimal mark, or nothing if it has only whole numbers. */
    public String notation() {
      return notation;
    }

    public void forEach(BiConsumer<Line, Row> action) {
      scan(lines -> {
        Line firstTotal = null;
        Line last = null;
        for (Iterator<Line> rest = lines.iterator(); rest.hasNext(); ) {
          Line line = rest.next();
          last = line;
          firstTotal =
              firstTotal == null && TOTAL.matcher(line.cell(0)).matches() ? line : firstTotal;
          requireWidth(line);
          action.accept(line, row(line));
        }
        if (firstTotal != null && firstTotal.equals(last)) {
          throw refusal(
              firstTotal,
              0,
              "this looks like a spreadsheet's total and not a record; remove the row");
        }
        return true;
      });
    }

    private Row row(Line line) {
      Map<String, Double> values = HashMap.newHashMap(styles.size());
      Map<String, String> words = HashMap.newHashMap(columns.size() - styles.size());
      columns.forEach((name, column) -> {
        if (column >= line.cells().size()) {
          // A lost cell would move those after it into other columns.
          throw refusal(
              line,
              column,
              "the row ends before this cell, with "
                  + line.cells().size()
                  + " cell(s) for "
                  + names().size()
                  + " columns; remove the row if it is no record, or else write its empty cells"
                  + " too");
        }
        Style style = styles.get(column);
        if (style == null) {
          words.put(name, text(line, column));
        } else {
          values.put(name, number(line, column, style));
        }
      });
      return new Row(values, words);
    }

    private double number(Line line, int column, Style style) {
      String cell = text(line, column);
      double value = style.numerals.parse(cell);
      if (Double.isNaN(value) && style.binary) {
        value = Cells.truth(cell);
      }
      if (Double.isNaN(value) && !Cells.isMissingNumber(cell)) {
        String shown = "\"" + cell.substring(0, Math.min(40, cell.length())) + "\"";
        throw refusal(
            line,
            column,
            shown
                + (Double.isNaN(Numerals.POINT.parse(cell))
                        && Double.isNaN(Numerals.COMMA.parse(cell))
                    ? " is not a number, in a column of numbers; correct it, write NA if there is"
                        + " no value, or train with --ignore for this column"
                    : style.numerals == Numerals.UNKNOWN
                        ? " may have a decimal mark or a thousands separator; leave the separator"
                            + " out, or add a fourth decimal"
                        : " is not a number as the rest of the file writes them"));
      }
      return value;
    }
  }

  public String text(Line line, int column) {
    requireUnicode(line.cell(column), line);
    return line.cell(column);
  }

  public BadInputException refusal(Line line, int column, String problem) {
    return new BadInputException(
        this + ", " + line + ", column " + names().get(column) + ": " + problem);
  }

  /** The decoder puts this character for bytes of another encoding, and so would merge names. */
  private void requireUnicode(String cell, Object place) {
    if (cell.indexOf('\uFFFD') >= 0) {
      throw new BadInputException(
          this + ", " + place + ": it is not UTF-8 text; save the file as \"CSV UTF-8\"");
    }
  }

  private void requireWidth(Line line) {
    dialect.requireNoRowsInCells(line, names().size());
    boolean gap = dialect.isAligned() && line.width() < names().size();
    if (gap || line.width() > names().size()) {
      throw new BadInputException(
          this
              + ", "
              + line
              + ": "
              + line.width()
              + " cells for "
              + names().size()
              + " columns"
              + (dialect.isAligned()
                  ? "; between spaces, write an empty cell as NA, and quote a name or a cell that"
                      + " has a space"
                  : ""));
    }
  }

  @Override
  public String toString() {
    return dialect.file().toString();
  }
}
