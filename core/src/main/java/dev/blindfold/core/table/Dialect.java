package dev.blindfold.core.table;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.ClassNames;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How a file's text divides into lines of cells.
 *
 * @param startsQuoted whether its lines begin with a quote
 */
record Dialect(Path file, char separator, char quote, boolean startsQuoted) {
  /** How many lines are enough to judge a file by. */
  static final int SAMPLE = 200;

  private static final int MAX_CELL = 1 << 20;
  private static final Pattern LINE_NUMBER = Pattern.compile("at line (\\d+)");

  /** What is left of 1,5;2 if it is cut at the comma. */
  private static final Pattern STRAY_DECIMALS = Pattern.compile("\\d+ *[;\t|]");

  /** A cell between spaces has no separator, except as a decimal comma. */
  private static final Pattern PIECE =
      Pattern.compile("[^,;|\t]*|[+\u2212-]?\\d*,\\d+([eE][+-]?\\d+)?");

  /** Takes the separator that sets the most numbers apart, since commas may also be within them. */
  static Dialect of(Path file) {
    String text =
        new Dialect(file, '\0', '\1', false)
            .scan(lines ->
                lines.limit(SAMPLE).map(line -> line.cell(0)).collect(Collectors.joining("\n")));
    List<String> unquoted = text.replaceAll("\"[^\"]*\"", "0").lines().toList();
    char separator =
        Stream.of(';', '\t', '|', ',')
            .filter(c -> unquoted.stream().anyMatch(line -> line.indexOf(c) >= 0))
            .max(
                Comparator.<Character>comparingInt(c -> numbersSetApart(unquoted, c))
                    .thenComparingLong(
                        c -> unquoted.stream().filter(line -> line.indexOf(c) >= 0).count()))
            .orElse(',');
    boolean aligned =
        numbersBetweenSpaces(unquoted) > Math.max(0, numbersSetApart(unquoted, separator));
    return new Dialect(
        file, aligned ? ' ' : separator, '"', text.lines().allMatch(line -> line.startsWith("\"")));
  }

  /** Whether runs of spaces divide the cells, so that none can be empty. */
  boolean isAligned() {
    return separator == ' ';
  }

  /**
   * Counts only if most lines have spaces and no other separator. A line such as 1 234 is one
   * number.
   */
  private static int numbersBetweenSpaces(List<String> lines) {
    List<List<String>> spaced =
        lines.stream()
            .map(line -> List.of(line.split(" +")))
            .filter(
                pieces -> pieces.size() > 1 && pieces.stream().allMatch(PIECE.asMatchPredicate()))
            .toList();
    if (2 * spaced.size() <= lines.size()
        || spaced.stream().allMatch(pieces -> Cells.looksNumeric(String.join(" ", pieces)))) {
      return 0;
    }
    return (int) spaced.stream().flatMap(List::stream).filter(Cells::looksNumeric).count();
  }

  private static int numbersSetApart(List<String> lines, char separator) {
    return lines.stream()
        .filter(line -> line.indexOf(separator) >= 0)
        .flatMap(line -> Arrays.stream(line.split("[" + separator + "]")))
        .mapToInt(cell ->
            Cells.looksNumeric(cell.strip())
                ? 1
                : STRAY_DECIMALS.matcher(cell).lookingAt() ? -1 : 0)
        .sum();
  }

  /** One pass over the file's records that are not blank. */
  <T> T scan(Function<Stream<Line>, T> use) {
    try (CsvReader<CsvRecord> records =
        CsvReader.builder()
            .fieldSeparator(separator)
            .quoteCharacter(quote)
            .maxBufferSize(MAX_CELL)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .allowUnclosedQuote(false)
            .trimWhitespacesAroundQuotes(!isAligned())
            .detectBomHeader(true)
            .ofCsvRecord(file)) {
      return use.apply(records.stream().map(this::line).filter(line -> line.width() > 0));
    } catch (IOException e) {
      throw BadInputException.unreadable(file, e);
    } catch (UncheckedIOException e) {
      throw BadInputException.unreadable(file, requireNonNull(e.getCause()));
    } catch (CsvParseException e) {
      Matcher place = LINE_NUMBER.matcher(e.getMessage() + " " + e.getCause());
      throw openQuote(place.find() ? "row " + place.group(1) : "row 1");
    }
  }

  /** Two stray quotes make valid CSV, in which one cell has swallowed the rows between them. */
  void requireNoRowsInCells(Line line, int width) {
    for (String cell : line.cells()) {
      if (spansRows(cell)) {
        long breaks = cell.lines().filter(part -> !part.isBlank()).count() - 1;
        if (cell.chars().filter(c -> c == separator).count() >= Math.max(1, breaks) * (width - 1)
            && Arrays.stream(cell.split("[\r\n" + separator + "]"))
                .map(String::strip)
                .anyMatch(Cells::looksNumeric)) {
          throw openQuote(line.toString());
        }
      }
    }
  }

  private BadInputException openQuote(String row) {
    return new BadInputException(
        file
            + ", "
            + row
            + ": a quote is not closed at the end of its cell, or the cell is too long; remove the"
            + " quote, or write the cell as in \"5\"\" disk\"");
  }

  private Line line(CsvRecord record) {
    List<String> cells = new ArrayList<>(record.getFieldCount());
    for (String field : record.getFields()) {
      if (!isAligned() || !field.isBlank()) {
        cells.add(cell(field));
      }
    }
    return new Line(record.getStartingLineNumber(), cells);
  }

  private String cell(String field) {
    if (isBare(field)) {
      return field;
    }
    return spansRows(field)
        ? field
        : ClassNames.normal(field.replace('\u00a0', ' ').replace("\uFEFF", ""));
  }

  /** Most cells are ASCII without a space at either end, and need no cleaning. */
  private static boolean isBare(String field) {
    for (int i = 0; i < field.length(); i++) {
      if (field.charAt(i) < ' ' || field.charAt(i) > '~') {
        return false;
      }
    }
    return !field.startsWith(" ") && !field.endsWith(" ");
  }

  private boolean spansRows(String cell) {
    return (cell.indexOf('\n') >= 0 || cell.indexOf('\r') >= 0) && cell.indexOf(separator) >= 0;
  }
}
