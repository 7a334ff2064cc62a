package dev.blindfold.data;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.table.Columns;
import dev.blindfold.core.table.CsvFile;
import dev.blindfold.core.table.RowCheck;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A table of numbers and words, with one column of labels. */
record CsvFormat(TableOptions options) implements Format {

  private static final int MAX_CLASSES = 1_000;

  @Override
  public String description() {
    return "a .csv table";
  }

  @Override
  public boolean recognises(Path path) {
    return CsvFile.hasCsvName(path);
  }

  @Override
  public Contents read(Path path) {
    Columns model = options.model();
    ColumnChoice choice =
        model == null
            ? ColumnChoice.toTrain(path, options)
            : ColumnChoice.toScore(path, options, model);
    CsvFile csv = choice.csv();
    CsvFile.Rows cells =
        csv.rows(choice.features(), choice.words().keySet(), model == null ? "" : model.notation());
    Labels labels = new Labels(csv, choice.label());
    RowCheck check = model == null ? null : new RowCheck(csv, model);
    RowPacking packing =
        new RowPacking(
            choice.features().keySet(),
            choice.words().keySet(),
            model != null && model.labelPosition() < 0);
    ExampleSpool spool = new ExampleSpool();
    List<Example> rows = new ArrayList<>();
    cells.forEach((line, row) -> {
      int label = labels.add(line);
      if (label == Labels.NONE) {
        return;
      }
      if (check != null) {
        check.add(line, row);
      }
      try {
        rows.add(spool.put(label, packing.pack(row), packing::unpack));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    });
    List<String> notices = new ArrayList<>(choice.notices());
    labels.noteUnlabelled(notices::add);
    if (check != null) {
      notices.addAll(check.notices());
    }
    // The first release made a class of each spelling.
    List<String> names =
        model != null && model.ranked() ? labels.spellings() : labels.merged(notices::add);
    List<String> classes = names.stream().distinct().sorted().toList();
    String label = csv.names().get(choice.label());
    if (model == null && classes.size() > Math.min(MAX_CLASSES, Math.max(10, rows.size() / 2))) {
      throw new BadInputException(
          path
              + " has "
              + classes.size()
              + " different values in column "
              + label
              + ", too many for classes; name the label with --label");
    }
    return new Contents(
        classes,
        rows.stream()
            .map(row -> row.labelled(Collections.binarySearch(classes, names.get(row.label()))))
            .toList(),
        List.of(),
        List.of(),
        new TableLayout(
            choice.features(),
            choice.words(),
            label,
            choice.label(),
            csv.names().size(),
            cells.notation()),
        notices);
  }
}
