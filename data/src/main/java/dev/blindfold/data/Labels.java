package dev.blindfold.data;

import dev.blindfold.core.table.Cells;
import dev.blindfold.core.table.CsvFile;
import dev.blindfold.core.table.Line;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The spellings in a table's label column, and the classes that they stand for. */
final class Labels {
  /** What {@link #add} gives for a line without a label. */
  static final int NONE = -1;

  private final CsvFile csv;
  private final int column;
  private final Map<String, Spelling> seen = new LinkedHashMap<>();

  private final List<Line> unlabelled = new ArrayList<>();

  private static final class Spelling {
    final String text;
    final int index;
    final Line first;
    int count;

    Spelling(String text, int index, Line first) {
      this.text = text;
      this.index = index;
      this.first = first;
    }
  }

  Labels(CsvFile csv, int column) {
    this.csv = csv;
    this.column = column;
  }

  /** Counts a line's label, and returns its place among the {@link #spellings}. */
  int add(Line line) {
    String text = Cells.tidied(csv.text(line, column));
    if (column >= line.cells().size()) {
      throw csv.refusal(
          line, column, "the row ends before its label; remove the row, or complete it");
    }
    if (Cells.isMissing(text)) {
      unlabelled.add(line);
      return NONE;
    }
    Spelling spelling = seen.computeIfAbsent(text, _ -> new Spelling(text, seen.size(), line));
    spelling.count++;
    return spelling.index;
  }

  /** Says how many lines had no label. Among codes such as EU and SA, NA may be a class. */
  void noteUnlabelled(Consumer<String> notices) {
    if (unlabelled.isEmpty()) {
      return;
    }
    if (seen.isEmpty()) {
      throw csv.refusal(unlabelled.getFirst(), column, "no row has a label in this column");
    }
    for (Line line : unlabelled) {
      if (line.cell(column).equals("NA")
          && seen.keySet().stream()
              .anyMatch(label -> label.matches("[A-Z]{2,4}") && !label.matches("NO|YES|OK|TRUE"))) {
        throw csv.refusal(
            line,
            column,
            "NA may mark a missing label or name a class; empty the cell, or give the class another"
                + " name");
      }
    }
    notices.accept(
        "Left out "
            + unlabelled.size()
            + " row(s) with no label in column "
            + csv.names().get(column)
            + "; the first is "
            + unlabelled.getFirst());
  }

  List<String> spellings() {
    return List.copyOf(seen.keySet());
  }

  /** For each spelling, the commonest one of its class. */
  List<String> merged(Consumer<String> notices) {
    Map<String, List<Spelling>> classes =
        seen.values().stream()
            .sorted(
                Comparator.<Spelling>comparingInt(one -> -one.count).thenComparing(one -> one.text))
            .collect(
                Collectors.groupingBy(
                    one -> Cells.key(one.text), TreeMap::new, Collectors.toList()));
    if (classes.size() < 2) {
      // Only case tells the classes apart, as with the genotypes AA, Aa and aa.
      return spellings();
    }
    String[] names = new String[seen.size()];
    classes.forEach((key, spellings) -> {
      String name = spellings.getFirst().text;
      for (Spelling one : spellings) {
        names[one.index] = name;
        if (one.text.equals(name)) {
          continue;
        }
        if (classes.size() > 2 && Cells.isCode(key)) {
          throw csv.refusal(
              one.first,
              column,
              one.text
                  + " and "
                  + name
                  + " may be one class or two; spell them alike, or make them differ in more than"
                  + " case");
        }
        notices.accept(
            "Read the label " + one.text + " as " + name + " in " + one.count + " row(s)");
      }
    });
    return List.of(names);
  }
}
