package dev.blindfold.data;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.table.Cells;
import dev.blindfold.core.table.Column;
import dev.blindfold.core.table.ColumnMatch;
import dev.blindfold.core.table.Columns;
import dev.blindfold.core.table.CsvFile;
import dev.blindfold.core.table.Line;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which columns of a file are its features and its label, counted from 0. */
record ColumnChoice(
    CsvFile csv,
    Map<String, Integer> features,
    Map<String, Column.Words.Others> words,
    int label,
    List<String> notices) {

  static ColumnChoice toScore(Path file, TableOptions options, Columns model) {
    ColumnMatch match = ColumnMatch.of(file, model, options.label(), options.ignore());
    int label = match.label();
    Map<String, Integer> features = match.features();
    if (features.containsValue(label)) {
      throw new BadInputException(
          "column " + options.label() + " is one of the model's features, and not a label");
    }
    Map<String, Column.Words.Others> words = new HashMap<>();
    for (Column column : model.features()) {
      if (column instanceof Column.Words listed) {
        words.put(listed.name(), listed.others());
      }
    }
    return new ColumnChoice(match.csv(), features, words, label, List.of());
  }

  static ColumnChoice toTrain(Path file, TableOptions options) {
    List<String> expected =
        Stream.concat(Stream.ofNullable(options.label()), options.ignore().stream())
            .filter(name -> !name.matches("\\d+"))
            .toList();
    return toTrain(CsvFile.open(file, expected), options);
  }

  private static ColumnChoice toTrain(CsvFile csv, TableOptions options) {
    if (!csv.hasHeader() && beginsWithNames(csv)) {
      return toTrain(csv.withHeader(), options);
    }
    List<String> names = csv.names();
    List<Integer> ignored = options.ignore().stream().map(csv::find).toList();
    List<Integer> kept = options.keep().stream().map(csv::find).toList();
    // A column with no name is the index that pandas and R write.
    List<Integer> open =
        IntStream.range(0, names.size())
            .filter(i -> !ignored.contains(i) && (!names.get(i).isEmpty() || kept.contains(i)))
            .boxed()
            .collect(Collectors.toCollection(ArrayList::new));
    List<ColumnSurvey> surveys = ColumnSurvey.of(csv);
    int label =
        options.label() != null
            ? csv.find(options.label())
            : guessLabel(
                csv,
                open.stream()
                    .filter(i -> surveys.get(i).kind() != ColumnSurvey.Kind.EMPTY)
                    .toList());
    if (!csv.hasHeader() && isLone(csv, label)) {
      return toTrain(withNumbersAsHeader(csv, label), options);
    }
    open.removeIf(i -> i == label);
    List<Integer> ids = Ids.among(csv, open.stream().filter(i -> !kept.contains(i)).toList());
    List<String> notices = new ArrayList<>();
    Map<String, Column.Words.Others> words = new HashMap<>();
    for (int i : List.copyOf(open)) {
      ColumnSurvey survey = surveys.get(i);
      String reason = whyLeftOut(csv, i, survey, ids.contains(i), kept.contains(i));
      if (reason != null) {
        open.removeIf(other -> other == i);
        notices.add("Left out column " + names.get(i) + ", which " + reason);
      } else if (survey.kind() != ColumnSurvey.Kind.NUMBERS) {
        words.put(names.get(i), survey.others());
      }
    }
    IntStream.range(0, names.size())
        .filter(
            i -> names.get(i).isEmpty() && i != label && !open.contains(i) && !ignored.contains(i))
        .forEach(i -> notices.add("Left out column " + (i + 1) + ", which has no name"));
    if (open.isEmpty()) {
      throw new BadInputException(
          csv
              + " has no column left to learn from"
              + (notices.isEmpty() ? "" : ". " + notices.getFirst()));
    }
    List<String> gaps =
        open.stream()
            .filter(i -> surveys.get(i).empty() > 0)
            .map(i -> names.get(i) + " (" + surveys.get(i).empty() + ")")
            .toList();
    if (!gaps.isEmpty()) {
      notices.add("Empty cells, by column: " + String.join(", ", gaps));
    }
    Map<String, Integer> features = new LinkedHashMap<>();
    open.forEach(i -> features.put(names.get(i), csv.find(names.get(i))));
    return new ColumnChoice(csv, features, words, label, notices);
  }

  private static @Nullable String whyLeftOut(
      CsvFile csv, int column, ColumnSurvey survey, boolean id, boolean kept) {
    String remedy = "; to learn from it, add --keep " + (column + 1);
    ColumnSurvey.Kind kind = survey.kind();
    if (kind == ColumnSurvey.Kind.EMPTY) {
      return "is empty";
    }
    if (kept) {
      return null;
    }
    if (id) {
      return "looks like an id" + remedy;
    }
    if (kind != ColumnSurvey.Kind.NUMBERS && Ids.namesPeople(csv.names().get(column))) {
      return "seems to name people, and a model lists the words that it knows" + remedy;
    }
    if (kind == ColumnSurvey.Kind.AMOUNTS) {
      throw csv.refusal(
          survey.firstAmount(),
          column,
          "this is a number with a unit or a sign beside it; save the column as plain numbers,"
              + " leave it out with --ignore "
              + (column + 1)
              + ", or take its values as words with --keep "
              + (column + 1));
    }
    return kind == ColumnSurvey.Kind.TEXT ? "holds text that few rows share" + remedy : null;
  }

  /** A line such as 400,410,label, where no record's label is "label". */
  private static boolean beginsWithNames(CsvFile csv) {
    return IntStream.range(0, csv.names().size())
        .anyMatch(
            i -> ColumnMatch.USUAL_LABEL.matcher(csv.first().cell(i)).matches() && isLone(csv, i));
  }

  /** Whether the first line has a value in this column that no other line has. */
  private static boolean isLone(CsvFile csv, int column) {
    Line first = csv.first();
    String value = Cells.key(first.cell(column));
    return !Cells.isMissing(first.cell(column))
        && csv.scan(lines ->
            lines
                .filter(line -> !line.cells().equals(first.cells()))
                .noneMatch(line -> Cells.key(line.cell(column)).equals(value)));
  }

  /** Numbers that are names, such as years or wavelengths, come in order. */
  private static CsvFile withNumbersAsHeader(CsvFile csv, int label) {
    Line first = csv.first();
    List<Double> numbers =
        IntStream.range(0, csv.names().size())
            .filter(i -> i != label && first.cell(i).matches("\\d+([.,]\\d+)?"))
            .mapToObj(i -> Double.valueOf(first.cell(i).replace(',', '.')))
            .toList();
    List<Double> rising = numbers.stream().distinct().sorted().toList();
    if (first.cells().stream().anyMatch(cell -> cell.matches("-\\d.*"))
        || !(numbers.equals(rising) || numbers.equals(rising.reversed()))) {
      throw csv.refusal(
          first,
          label,
          "no other row has this label, so the row may be a header or a record; name the label with"
              + " --label, or put a row of names that are words at the top");
    }
    return csv.withHeader();
  }

  private static int guessLabel(CsvFile csv, List<Integer> open) {
    for (Predicate<Integer> clue :
        List.<Predicate<Integer>>of(
            i -> ColumnMatch.USUAL_LABEL.matcher(csv.names().get(i)).matches(),
            i -> !csv.isNumeric(i) && !Ids.isNamedSo(csv.names().get(i)))) {
      List<Integer> found = open.stream().filter(clue).toList();
      if (found.size() == 1) {
        return found.getFirst();
      }
    }
    throw new BadInputException(
        "which column of " + csv + " is the label? Give its name or number with --label");
  }
}
