package dev.blindfold.data;

import static java.util.Objects.requireNonNull;

import dev.blindfold.core.table.Cells;
import dev.blindfold.core.table.Column;
import dev.blindfold.core.table.CsvFile;
import dev.blindfold.core.table.Line;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one column of a training table holds: numbers, a few words, text, or nothing. */
final class ColumnSurvey {

  /** A number with a currency, a unit or a spreadsheet's decoration, such as $1,200 or 12 kg. */
  private static final Pattern AMOUNT =
      Pattern.compile(
          "(?:[-+\\u2212(<>~='\"\\p{Sc}\\p{Cf} ]|[A-Z]{3}"
              + " |R\\$)*+\\p{Nd}[\\p{Nd}.,'\\h]*+(?:[\\p{L}°%‰²³/\\p{Sc}]{1,8}\\.?)?[-*)'\"\\p{Cf}]*");

  /** With no more values than this, a column may list kinds such as 1, 2 and 3+. */
  private static final int KINDS = 12;

  /** A word that so many rows share is a kind of thing, and not a remark or a name. */
  private static final int SHARED = 3;

  private static final int MOST_COUNTED = 20_000;

  enum Kind {
    EMPTY,
    NUMBERS,
    WORDS,
    /** Words of which few come again, as with names, notes and dates. */
    TEXT,
    /** Numbers that cannot be read as they are written. */
    AMOUNTS
  }

  private final Map<String, Integer> words = new HashMap<>();
  private final Set<String> someNumbers = new HashSet<>();
  private long numbers;
  private long truths;
  private long blanks;
  private long gaps;
  private long others;
  private long amounts;
  private @Nullable Line firstAmount;

  /** Of each column, in one pass. */
  static List<ColumnSurvey> of(CsvFile csv) {
    List<ColumnSurvey> columns =
        Stream.generate(ColumnSurvey::new).limit(csv.names().size()).toList();
    return csv.scan(lines -> {
      lines.forEach(line -> {
        for (int i = 0; i < columns.size(); i++) {
          columns.get(i).add(line, line.cell(i));
        }
      });
      return columns;
    });
  }

  private void add(Line line, String cell) {
    if (Cells.looksNumeric(cell)) {
      numbers++;
      if (someNumbers.size() <= KINDS) {
        someNumbers.add(cell);
      }
    } else if (!Double.isNaN(Cells.truth(cell))) {
      truths++;
    } else if (Cells.isMissingNumber(cell)) {
      gaps++;
      blanks += Cells.isMissing(cell) ? 0 : 1;
    } else {
      others++;
      String word = Cells.category(cell);
      if (words.size() < MOST_COUNTED || words.containsKey(word)) {
        words.merge(word, 1, Integer::sum);
      }
      if (AMOUNT.matcher(cell).matches()) {
        amounts++;
        firstAmount = firstAmount == null ? line : firstAmount;
      }
    }
  }

  Kind kind() {
    if (others == 0) {
      return numbers + truths > 0 ? Kind.NUMBERS : blanks > 0 ? Kind.WORDS : Kind.EMPTY;
    }
    long shared =
        words.values().stream().mapToLong(count -> count).filter(count -> count >= SHARED).sum();
    boolean few = words.size() + someNumbers.size() <= KINDS;
    // Codes such as 24160 and PC 17609 may be numbers for the most part.
    if (words.size() > KINDS
        && 10 * (others - amounts) > numbers
        && someNumbers.stream().allMatch(number -> number.matches("\\d+"))
        && numbers > others) {
      return Kind.TEXT;
    }
    // A stray word among numbers is refused when the rows are read.
    if (few
        ? numbers > 0 && numbers > 50 * shared
        : numbers > others || (someNumbers.size() > KINDS && words.size() <= KINDS)) {
      return Kind.NUMBERS;
    }
    if (!few && 2 * (amounts + numbers) > others + numbers && 2 * amounts > others) {
      return Kind.AMOUNTS;
    }
    return 2 * (shared + truths + blanks + (few ? numbers : 0))
            >= others + truths + blanks + numbers
        ? Kind.WORDS
        : Kind.TEXT;
  }

  /** How many cells are empty, or have a mark such as NA. */
  long empty() {
    return kind() == Kind.NUMBERS ? gaps : gaps - blanks;
  }

  /** What a model should take in this column beside the words that it learns. */
  Column.Words.Others others() {
    return numbers > 0 ? Column.Words.Others.ALL : Column.Words.Others.WORDS;
  }

  /** For a column of {@link Kind#AMOUNTS}. */
  Line firstAmount() {
    return requireNonNull(firstAmount);
  }
}
