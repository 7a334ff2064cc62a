package dev.blindfold.data;

import static java.util.Objects.requireNonNull;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.table.Cells;
import dev.blindfold.core.table.CsvFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A second label on each of a data set's examples, which the server should not learn. */
public final class SensitiveColumn {
  private final Attribute attribute;

  /**
   * An example keeps its source when it is relabelled, and equal rows may differ in this column.
   */
  private final IdentityHashMap<Object, Integer> bySource = new IdentityHashMap<>();

  private SensitiveColumn(Attribute attribute, List<Example> examples) {
    this.attribute = attribute;
    for (int i = 0; i < examples.size(); i++) {
      bySource.put(examples.get(i).source(), attribute.indices()[i]);
    }
  }

  /**
   * Reads a table's column, or an .npz's arrays {@code train_COLUMN}, {@code val_COLUMN} and {@code
   * test_COLUMN}.
   *
   * @param data what was read from {@code path}
   */
  public static SensitiveColumn read(Path path, Dataset data, String column) {
    TableLayout table = data.table();
    if (table == null && !NpzFile.hasNpzName(path)) {
      throw new BadInputException(
          path
              + " has no column "
              + column
              + ": a sensitive attribute comes from a table or an .npz");
    }
    Attribute attribute =
        table == null ? ofArrays(path, data, column) : ofTable(path, table, column);
    List<Example> examples = data.all().toList();
    if (attribute.indices().length != examples.size()) {
      throw new BadInputException(
          path
              + " has "
              + attribute.indices().length
              + " values of "
              + column
              + " for "
              + examples.size()
              + " examples; give every row its label, under a header of words");
    }
    return new SensitiveColumn(attribute, examples);
  }

  public String name() {
    return attribute.name();
  }

  public List<String> values() {
    return attribute.values();
  }

  /** For each of these examples of the data, a position in {@link #values}. */
  public int[] of(List<Example> examples) {
    return examples.stream()
        .mapToInt(example -> requireNonNull(bySource.get(example.source())))
        .toArray();
  }

  private static Attribute ofTable(Path path, TableLayout table, String column) {
    CsvFile csv =
        CsvFile.open(
            path,
            Stream.concat(Stream.of(column, table.label()), table.features().keySet().stream())
                .filter(name -> !name.matches("\\d+"))
                .toList());
    int position = csv.find(column);
    if (position == table.labelPosition()) {
      throw new BadInputException(
          "column "
              + column
              + " is the label, which every audit attacks; --sensitive names another");
    }
    boolean numeric = csv.isNumeric(position);
    List<String> cells = new ArrayList<>();
    csv.rows(Map.of(column, position), numeric ? Set.of() : Set.of(column), table.notation())
        .forEach((_, row) -> {
          String cell =
              numeric ? Attribute.text(row.number(column)) : Cells.category(row.word(column));
          cells.add(cell.isEmpty() ? Attribute.UNKNOWN : cell);
        });
    return Attribute.of(csv.hasHeader() ? csv.names().get(position) : "column " + column, cells);
  }

  private static Attribute ofArrays(Path path, Dataset data, String name) {
    List<String> cells = new ArrayList<>();
    List<List<Example>> parts = List.of(data.train(), data.validation(), data.test());
    try (NpzFile npz = new NpzFile(path)) {
      for (int i = 0; i < parts.size(); i++) {
        int count = parts.get(i).size();
        if (count > 0) {
          cells.addAll(
              npz.read(
                  NpzFormat.PARTS.get(i) + "_" + name, array -> array.withRows(count).cells(path)));
        }
      }
    } catch (IOException e) {
      throw BadInputException.unreadable(path, e);
    }
    return Attribute.of(name, cells);
  }
}
