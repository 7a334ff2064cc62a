package dev.blindfold.train.loop;

import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.table.Column;
import dev.blindfold.core.table.Columns;
import dev.blindfold.core.table.Row;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/**
 * Hides some of a training row's cells. The network so learns to answer from the others when a cell
 * is empty or has a new word, even if no training row is like that.
 */
final class Hiding {

  /**
   * Half of the rows stay whole, and each other loses up to this share of its cells, on average
   * half of it.
   */
  private static final double MOST = 0.4;

  private final int[] sizes;
  private final float[] blank;

  Hiding(Preprocessing input, Columns columns) {
    List<Column> features = columns.ranked() ? List.of() : columns.features();
    sizes = features.stream().mapToInt(Column::size).toArray();
    blank = new float[columns.size()];
    int at = 0;
    for (Column column : features) {
      if (column instanceof Column.Compressed) {
        column.encode(new Row(Map.of(column.name(), Double.NaN)), blank, at);
      }
      at += column.size();
    }
    for (int i = 0; i < blank.length; i++) {
      blank[i] = (float) (blank[i] * input.gain(0) + input.offset(0));
    }
  }

  /** Changes a row, as the network takes it, in place. */
  float[] apply(float[] row, RandomGenerator random) {
    double share = random.nextDouble(-MOST, MOST);
    int at = 0;
    for (int size : sizes) {
      if (random.nextDouble() < share) {
        System.arraycopy(blank, at, row, at, size);
      }
      at += size;
    }
    return row;
  }
}
