package dev.blindfold.compile.records;

import dev.blindfold.core.Input;
import dev.blindfold.core.table.Column;
import dev.blindfold.core.table.Columns;
import dev.blindfold.core.table.Feature;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How far each feature may lie from its centre. A reach from data is a power of two, and a centre a
 * multiple of a sixteenth of it, so that neither is any one record's value.
 */
public record Ranges(RecordModel model, double[] centres, double[] reaches) {
  /**
   * In deviations for a feature that was scaled, and else in what it adds to a first layer's sum.
   */
  static final double REACH = 32;

  /** How much farther out than any sample a feature may lie. */
  private static final double HEADROOM = 4;

  private static final double LIGHTEST = 1e-12;

  /** From the model's scaler or else its first weights, and from any {@code samples}. */
  public static Ranges of(RecordModel model, Stream<? extends Input> samples) {
    List<Feature> features = model.features();
    List<DoubleSummaryStatistics> seen =
        Stream.generate(DoubleSummaryStatistics::new).limit(features.size()).toList();
    boolean dense = model.beginsDense();
    samples
        .map(model.columns()::scaled)
        .forEach(inputs ->
            // A signal's samples all meet the same weights, so they share one range.
            IntStream.range(0, features.size())
                .forEach(i -> seen.get(dense ? i : 0).accept(features.get(i).apply(inputs))));
    List<Column> owners = owners(model.columns());
    double[] heaviest = model.heaviest();
    double[] centres = new double[features.size()];
    double[] reaches = new double[features.size()];
    for (int i = 0; i < reaches.length; i++) {
      Feature feature = features.get(i);
      DoubleSummaryStatistics values = seen.get(dense ? i : 0);
      if (owners.get(feature.sources()[0]) instanceof Column.Words) {
        reaches[i] = largest(feature);
      } else if (feature.scale() != 1) {
        reaches[i] = Math.max(REACH, reach(values, 0));
      } else if (values.getMax() > values.getMin()) {
        double step = reach(values, values.getAverage()) / 16;
        centres[i] = dense ? step * Math.rint(values.getAverage() / step) : 0;
        reaches[i] = dense ? 16 * step : reach(values, 0);
      } else {
        reaches[i] = Math.max(REACH / Math.max(LIGHTEST, heaviest[i]), reach(values, 0));
      }
      while (feature.imputes()
          && Math.abs(feature.finish(feature.missing()) - centres[i]) > reaches[i]) {
        reaches[i] *= 2;
      }
    }
    return new Ranges(model, centres, reaches);
  }

  private static double reach(DoubleSummaryStatistics values, double centre) {
    double farthest = Math.max(values.getMax() - centre, centre - values.getMin());
    return farthest > 0 ? Math.scalb(2.0, Math.getExponent(HEADROOM * farthest)) : 0;
  }

  private static double largest(Feature category) {
    return IntStream.range(0, category.weights().length)
        .mapToDouble(i -> Math.abs(category.finish(category.weights()[i])))
        .reduce(Math.max(LIGHTEST, Math.abs(category.finish(0))), Math::max);
  }

  /** The column of each input. */
  static List<Column> owners(Columns columns) {
    return columns.features().stream()
        .flatMap(column -> Collections.nCopies(column.size(), column).stream())
        .toList();
  }

  /** The features, brought to between −1 and 1. */
  public List<Feature> unitFeatures() {
    return IntStream.range(0, reaches.length)
        .mapToObj(
            i -> model.features().get(i).plus((float) -centres[i]).times((float) (1 / reaches[i])))
        .toList();
  }

  /** The model's columns, each refusing a number that would take a feature out of its range. */
  public Columns columns() {
    List<Column> owners = owners(model.columns());
    Map<String, Column> narrowed = new LinkedHashMap<>();
    owners.forEach(column -> narrowed.put(column.name(), column));
    for (int i = 0; i < reaches.length; i++) {
      Feature feature = model.features().get(i);
      if (feature.scale() != 0
          && narrowed.get(owners.get(feature.sources()[0]).name()) instanceof Column.Raw raw) {
        double one = feature.undo(centres[i] - reaches[i]);
        double other = feature.undo(centres[i] + reaches[i]);
        narrowed.put(
            raw.name(),
            new Column.Raw(
                raw.name(),
                raw.position(),
                raw.mayBeEmpty(),
                Math.max(raw.low(), Math.min(one, other)),
                Math.min(raw.high(), Math.max(one, other))));
      }
    }
    return Columns.of(List.copyOf(narrowed.values()));
  }
}
