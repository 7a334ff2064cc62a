package dev.blindfold.audit.attack;

import dev.blindfold.core.Input;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.table.Column;
import dev.blindfold.core.table.Columns;
import dev.blindfold.train.loop.Batches;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Inputs as numbers from 0 to 1, in which attacks guess and are scored. A record's values are bent
 * into that range, so that its tails keep their order and one outlier does not decide a score.
 */
public record UnitRange(Preprocessing preprocessing, Bend bend) {
  /** Takes each value's centre away, divides by its spread, and bends the result. */
  public record Bend(double[] centre, double[] spread) {
    /** By each value's mean and deviation in {@code records}, where NaN is an empty cell. */
    public static Bend fit(Signal records) {
      Signal sample = records.first(2_000);
      List<float[]> rows = IntStream.range(0, sample.size()).mapToObj(sample::row).toList();
      Bend bend = none(records.length());
      for (int i = 0; i < records.length(); i++) {
        int at = i;
        double[] column =
            rows.stream().mapToDouble(row -> row[at]).filter(Double::isFinite).toArray();
        double mean = Arrays.stream(column).average().orElse(0);
        double variance =
            Arrays.stream(column).map(value -> (value - mean) * (value - mean)).average().orElse(0);
        bend.centre[at] = mean;
        bend.spread[at] = variance > 0 ? Math.sqrt(variance) : 1;
      }
      return bend;
    }

    static Bend none(int length) {
      return new Bend(new double[length], DoubleStream.generate(() -> 1).limit(length).toArray());
    }

    public Signal apply(Signal records) {
      return new Signal(
          records.shape(),
          records.size(),
          i -> {
            float[] values = records.row(i).clone();
            for (int at = 0; at < values.length; at++) {
              double scaled = Float.isNaN(values[at]) ? 0 : (values[at] - centre[at]) / spread[at];
              values[at] = (float) (0.5 + Math.atan(scaled / 2) / Math.PI);
            }
            return values;
          });
    }

    double undo(float value, int at) {
      return centre[at] + spread[at] * 2 * Math.tan(Math.PI * (value - 0.5));
    }
  }

  /** A trained model's columns come scaled. An imported one's are scaled by {@code training}. */
  public static UnitRange fit(Preprocessing preprocessing, Batches training) {
    Columns columns = preprocessing.columns();
    if (columns == null) {
      return new UnitRange(preprocessing, Bend.none(0));
    }
    return new UnitRange(
        preprocessing,
        columns.features().stream().anyMatch(Column.Raw.class::isInstance)
            ? Bend.fit(cells(preprocessing, training, 1))
            : Bend.none(columns.size()));
  }

  public Signal of(Batches examples) {
    Columns columns = preprocessing.columns();
    if (columns == null) {
      return Signal.pixels(preprocessing.shape(), examples.size(), examples::image);
    }
    return columns.ranked()
        ? cells(preprocessing, examples, 255)
        : bend.apply(cells(preprocessing, examples, 1));
  }

  /** The image or record that these numbers stand for. */
  public Input input(float[] values) {
    Columns columns = preprocessing.columns();
    if (columns == null) {
      byte[] pixels = new byte[values.length];
      for (int i = 0; i < pixels.length; i++) {
        pixels[i] = (byte) Math.round(255 * values[i]);
      }
      return new Image(
          preprocessing.channels(), preprocessing.height(), preprocessing.width(), pixels);
    }
    double[] scaled = new double[values.length];
    Arrays.setAll(scaled, at -> columns.ranked() ? 255.0 * values[at] : bend.undo(values[at], at));
    return columns.unscaled(scaled);
  }

  /** An input that anyone can make up: a black image, or a record of middling values. */
  public Input blank() {
    float[] values = new float[Shapes.size(preprocessing.shape())];
    Arrays.fill(values, preprocessing.columns() == null ? 0 : 0.5f);
    return input(values);
  }

  /** Records as their columns scale them, divided by {@code unit}. */
  private static Signal cells(Preprocessing preprocessing, Batches examples, double unit) {
    return new Signal(
        preprocessing.shape(),
        examples.size(),
        i -> {
          float[] values = examples.input(i);
          for (int at = 0; at < values.length; at++) {
            values[at] =
                (float) ((values[at] - preprocessing.offset(0)) / preprocessing.gain(0) / unit);
          }
          return values;
        });
  }
}
