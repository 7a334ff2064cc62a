package dev.blindfold.core.table;

import dev.blindfold.core.BadInputException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Where a model's columns are in a file: by name, or without a header by their old places. */
public final class ColumnMatch {

  /** What a label's column is usually called. */
  public static final Pattern USUAL_LABEL = Pattern.compile("(?i)label|class|target");

  private final CsvFile csv;
  private final Columns model;
  private final Map<String, Integer> features;
  private final int label;

  private ColumnMatch(
      CsvFile file, Columns model, @Nullable String labelName, List<String> ignored) {
    this.model = model;
    this.csv = file.hasHeader() ? file : withEmptyEnd(file, model);
    this.label = labelName != null ? csv.find(labelName) : namedLabel();
    List<Column> ordered =
        model.features().stream().sorted(Comparator.comparingInt(Column::position)).toList();
    List<Integer> places =
        csv.hasHeader() && hasNames(model)
            ? ordered.stream().map(column -> csv.named(column.name())).toList()
            : byPlace(ignored.stream().map(csv::find).toList());
    this.features = new LinkedHashMap<>();
    Set<Integer> taken = new HashSet<>();
    for (int i = 0; i < ordered.size(); i++) {
      if (places.get(i) < 0 || places.get(i) >= csv.names().size() || !taken.add(places.get(i))) {
        throw new BadInputException(csv + " lacks the model's column " + ordered.get(i).name());
      }
      features.put(ordered.get(i).name(), places.get(i));
    }
  }

  public static ColumnMatch of(Path file, Columns model) {
    return of(file, model, null, List.of());
  }

  /** With the file's label, and columns that are no features, each by name or by number from 1. */
  public static ColumnMatch of(
      Path file, Columns model, @Nullable String label, List<String> ignored) {
    List<String> names = model.features().stream().map(Column::name).toList();
    Predicate<String> known =
        cell ->
            model.features().stream()
                .anyMatch(column -> column instanceof Column.Words words && words.index(cell) >= 0);
    return new ColumnMatch(
        CsvFile.open(file, hasNames(model) ? names : List.of(), known), model, label, ignored);
  }

  public CsvFile csv() {
    return csv;
  }

  /** The file's rows, under the model's names. */
  public CsvFile.Rows rows() {
    return csv.rows(features, model.words(), model.notation());
  }

  public Map<String, Integer> features() {
    return features;
  }

  /** Whether the label was named, or has a usual name. */
  public boolean hasLabel() {
    return label >= 0;
  }

  public int label() {
    if (label >= 0) {
      return label;
    }
    if (model.labelPosition() < 0
        || csv.names().size() != model.width()
        || features.containsValue(model.labelPosition())) {
      throw new BadInputException(
          csv
              + (model.labelPosition() < 0
                  ? " has no column that is surely its label"
                  : " lacks the label column " + model.label())
              + "; name it with --label");
    }
    return model.labelPosition();
  }

  private int namedLabel() {
    if (!csv.hasHeader()) {
      return -1;
    }
    if (model.labelPosition() >= 0) {
      return csv.named(model.label());
    }
    int[] usual =
        IntStream.range(0, csv.names().size())
            .filter(i -> USUAL_LABEL.matcher(csv.names().get(i)).matches())
            .toArray();
    return usual.length == 1 ? usual[0] : -1;
  }

  private List<Integer> byPlace(List<Integer> ignored) {
    List<Integer> named =
        IntStream.range(0, csv.names().size())
            .filter(i -> !csv.names().get(i).isEmpty())
            .boxed()
            .toList();
    if (model.labelPosition() >= 0) {
      return oldPlaces(model, named.size())
          .map(places ->
              places.stream().map(place -> place < named.size() ? named.get(place) : -1).toList())
          .orElseThrow(() ->
              new BadInputException(
                  csv
                      + " has "
                      + named.size()
                      + " columns that cannot be matched by name, so it needs the training file's "
                      + model.width()
                      + ", those without the label, or just the "
                      + model.features().size()
                      + " features"));
    }
    List<Integer> rest = named.stream().filter(i -> i != label && !ignored.contains(i)).toList();
    if (rest.size() != model.features().size()) {
      throw new BadInputException(
          csv
              + " has "
              + rest.size()
              + " columns that cannot be matched by name, and the model takes "
              + model.features().size()
              + ", in order; remove the others, or if one is the label, call it label or name it"
              + " with --label");
    }
    return rest;
  }

  /** Where the features are among so many of the training file's columns. */
  private static Optional<List<Integer>> oldPlaces(Columns model, int width) {
    List<Integer> order = model.features().stream().map(Column::position).sorted().toList();
    if (width == order.size()) {
      return Optional.of(IntStream.range(0, width).boxed().toList());
    }
    if (width == model.width()) {
      return Optional.of(order);
    }
    return width == model.width() - 1
        ? Optional.of(
            order.stream().map(place -> place > model.labelPosition() ? place - 1 : place).toList())
        : Optional.empty();
  }

  /** A separator at the end of each line may be padding, or stand before an empty cell. */
  private static CsvFile withEmptyEnd(CsvFile csv, Columns model) {
    int written = csv.first().cells().size();
    if (written <= csv.names().size()) {
      return csv;
    }
    Optional<List<Integer>> padded = oldPlaces(model, csv.names().size());
    Optional<List<Integer>> empty = oldPlaces(model, written);
    if (padded.isPresent() && empty.isPresent() && !padded.equals(empty)) {
      throw new BadInputException(
          csv
              + " has no header and its rows end in a separator, so their last cell may be empty or"
              + " no cell; write NA there, or remove the separator");
    }
    return padded.isEmpty() && empty.isPresent() ? csv.widened(written) : csv;
  }

  private static boolean hasNames(Columns model) {
    return (model.labelPosition() >= 0
            && !model.label().equals(Integer.toString(model.labelPosition() + 1)))
        || !model.features().stream()
            .allMatch(column -> column.name().equals(Integer.toString(column.position() + 1)));
  }
}
