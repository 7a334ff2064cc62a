package dev.blindfold.core.table;

import dev.blindfold.core.BadInputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds a file's rows to a model, and counts the cells that the model must answer without. */
public final class RowCheck {
  private static final int SHOWN = 40;
  private static final int LISTED = 8;

  private final CsvFile csv;
  private final Columns model;
  private final Tally empty = new Tally();
  private final Tally strange = new Tally();

  /** Cells of one kind, by column. */
  private static final class Tally {
    final Map<String, Long> counts = new LinkedHashMap<>();
    String first = "";

    Stream<String> notice(String start) {
      String listed =
          counts.entrySet().stream()
              .limit(LISTED)
              .map(count -> count.getKey() + " (" + count.getValue() + ")")
              .collect(Collectors.joining(", "));
      return counts.isEmpty()
          ? Stream.empty()
          : Stream.of(
              start
                  + ", by column: "
                  + listed
                  + (counts.size() > LISTED ? " and others" : "")
                  + ". Those rows are answered from their other cells; the first is "
                  + first);
    }
  }

  public RowCheck(CsvFile csv, Columns model) {
    this.csv = csv;
    this.model = model;
  }

  /** Refuses a line whose cells the model cannot take. */
  public void add(Line line, Row row) {
    try {
      model.checked(row);
    } catch (BadInputException e) {
      throw new BadInputException(csv + ", " + line + ": " + e.getMessage());
    }
    for (String column : model.unknown(row)) {
      String cell = row.word(column);
      Tally tally = Cells.isMissing(cell) ? empty : strange;
      if (tally.counts.isEmpty()) {
        tally.first =
            line
                + (tally == empty
                    ? ""
                    : ", with \"" + cell.substring(0, Math.min(SHOWN, cell.length())) + "\"");
      }
      tally.counts.merge(column, 1L, Long::sum);
    }
  }

  /** Up to two lines, for empty cells and for unknown words. */
  public List<String> notices() {
    return Stream.concat(
            empty.notice("Empty cells in " + csv),
            strange.notice("Words in " + csv + " that were rare or absent in training"))
        .toList();
  }
}
