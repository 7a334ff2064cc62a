package dev.blindfold.data;

import dev.blindfold.core.table.Cells;
import dev.blindfold.core.table.CsvFile;
import dev.blindfold.core.table.Line;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds the columns that number a table's records. Files often come sorted by class, so a network
 * would learn the label from such a column, and then fail on every new record.
 */
final class Ids {
  private static final Pattern NAME =
      Pattern.compile(
          "(?i:(.*[ _.-])?(id|uid|uuid|guid|identifier|mrn|ssn)|id["
              + " _.-].*|#|nr\\.?|no\\.?|index|unnamed:"
              + " \\d+|(row|record|case|patient|subject|sample|customer|user|account|serial|order)(["
              + " _.-]?(id|no\\.?|nr\\.?|num|number|code))?)|.*\\p{Ll}I[Dd]");

  private static final Pattern PERSON =
      Pattern.compile(
          "(?i)((first|last|full|sur|family|given|middle|nick)["
              + " _.-]?)?name|(patient|subject|customer|client|user|person|participant|employee|student|doctor|physician|owner)(["
              + " _.-]?(name|id|code))?|(.*[ _.-])?(e-?mail|address|iban|ssn|mrn)");

  /** These measure something, even if each value comes once. */
  private static final Pattern MEASURE =
      Pattern.compile("(?i)(.*[ _.-])?(age|year|month|week|day|hour)s?([ _.-].*)?");

  private static final Pattern WHOLE =
      Pattern.compile("\\d{1,18}([.,]0)?|[1-9]\\d{0,2}([., \u202f]\\d{3}){1,5}");
  private static final Pattern FRACTION = Pattern.compile("-?\\d*[.,]\\d*[1-9]\\d*");

  /** With no more values than this, a column holds kinds of things, whatever its name. */
  private static final int KINDS = 10;

  /** So many different numbers are seldom close together by chance. */
  private static final int MANY = 30;

  private static final int SAMPLE = 200;

  private Ids() {}

  static boolean isNamedSo(String name) {
    return NAME.matcher(name).matches();
  }

  /** Words in such a column are one person's, however many rows repeat them. */
  static boolean namesPeople(String name) {
    return PERSON.matcher(name).matches();
  }

  static List<Integer> among(CsvFile csv, List<Integer> columns) {
    List<Line> sample = csv.scan(lines -> lines.limit(SAMPLE).toList());
    return columns.stream()
        .filter(column -> {
          String name = csv.names().get(column);
          List<String> cells =
              sample.stream()
                  .map(line -> line.cell(column))
                  .filter(cell -> !Cells.isMissingNumber(cell))
                  .toList();
          // A column called "index" may hold a measurement, which has fractions.
          if (isNamedSo(name)
              && (areWhole(cells) || cells.stream().noneMatch(FRACTION.asMatchPredicate()))) {
            return Set.copyOf(cells).size() == cells.size()
                || csv.scan(lines ->
                    lines
                        .map(line -> line.cell(column))
                        .distinct()
                        .skip(KINDS)
                        .findAny()
                        .isPresent());
          }
          return !MEASURE.matcher(name).matches()
              && areWhole(cells)
              && Set.copyOf(cells).size() == cells.size()
              && numbersRecords(csv, column);
        })
        .toList();
  }

  /** Whole numbers that all differ, and that count, or lie as close as serial numbers do. */
  private static boolean numbersRecords(CsvFile csv, int column) {
    long[] values =
        csv.scan(lines ->
            lines
                .map(line -> line.cell(column))
                .filter(WHOLE.asMatchPredicate())
                .mapToLong(cell -> Long.parseLong(cell.replaceAll("[.,]0$|\\D", "")))
                .toArray());
    long[] sorted = Arrays.stream(values).sorted().toArray();
    int count = sorted.length;
    if (count < 6
        || IntStream.range(1, count).filter(i -> sorted[i] == sorted[i - 1]).count()
            > count / 100) {
      return false;
    }
    long span = sorted[count - 1] - sorted[0];
    boolean inOrder = Arrays.equals(values, sorted);
    long steps = IntStream.range(1, count).filter(i -> sorted[i] == sorted[i - 1] + 1).count();
    return (inOrder && (span < count || span < sorted[0] / 100))
        || (count >= MANY && steps >= 0.6 * count)
        || (count >= MANY && column == 0 && !csv.hasHeader() && sorted[count / 2] >= 100_000);
  }

  /** A point or a comma marks thousands only if some cell has two. */
  private static boolean areWhole(List<String> cells) {
    return cells.stream().allMatch(WHOLE.asMatchPredicate())
        && (cells.stream().noneMatch(cell -> cell.matches("\\d+[.,]\\d{3}"))
            || cells.stream().anyMatch(cell -> cell.matches("\\d+([.,]\\d{3}){2,}")));
  }
}
