package dev.blindfold.compile.records;

import dev.blindfold.core.table.Column;
import dev.blindfold.core.table.Feature;
import dev.blindfold.core.table.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What to compare two models of records on when there is no data. */
public final class MadeUpRows {
  private static final int COUNT = 200;
  private static final double EMPTY_SHARE = 0.05;

  /** A column with no weight has a range that no real numbers fill. */
  private static final double WIDEST = 1000;

  private final SplittableRandom random = new SplittableRandom(0);
  private final RecordModel model;
  private final Ranges ranges;
  private final Map<Integer, List<Forest.Split>> splits;

  private MadeUpRows(RecordModel model) {
    this.model = model;
    this.ranges = Ranges.of(model, Stream.empty());
    this.splits =
        model.forest().stream()
            .flatMap(Forest::splits)
            .filter(split -> Math.abs(split.threshold()) < 1e30)
            .collect(Collectors.groupingBy(Forest.Split::feature));
  }

  /** Usual values, or for trees those at and beside their thresholds; and some empty cells. */
  public static List<Row> of(RecordModel model) {
    return Stream.generate(new MadeUpRows(model)::next).limit(COUNT).toList();
  }

  private Row next() {
    Map<String, Object> cells = new HashMap<>();
    for (Column column : model.columns().features()) {
      cells.put(column.name(), column instanceof Column.Words words ? any(words.words()) : 0);
    }
    List<Column> owners = Ranges.owners(model.columns());
    for (int i = 0; i < model.features().size(); i++) {
      Feature feature = model.features().get(i);
      if (owners.get(feature.sources()[0]) instanceof Column.Raw raw) {
        cells.put(
            raw.name(),
            raw.mayBeEmpty() && random.nextDouble() < EMPTY_SHARE
                ? Double.NaN
                : feature.undo(value(i)));
      }
    }
    return Row.of(cells);
  }

  private double value(int feature) {
    List<Forest.Split> own = splits.get(feature);
    if (own == null) {
      return random.nextGaussian() * Math.min(WIDEST, ranges.reaches()[feature] / Ranges.REACH);
    }
    float threshold = any(own).threshold();
    return any(List.of(Math.nextDown(threshold), threshold, Math.nextUp(threshold)));
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
