package dev.blindfold.audit.attack;

import static java.util.Objects.requireNonNull;

import dev.blindfold.train.loop.Batches;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Examples, as attacks learn from them and are scored on them.
 *
 * @param labels for each example, a position in {@code classes}
 * @param inputs from 0 to 1, or null if they are not known
 */
public record Labelled(List<String> classes, int[] labels, @Nullable Signal inputs) {
  public static Labelled of(List<String> classes, Batches examples, UnitRange range) {
    return new Labelled(
        classes,
        IntStream.range(0, examples.size()).map(examples::label).toArray(),
        range.of(examples));
  }

  public int size() {
    return labels.length;
  }

  /** The inputs, for whoever has made sure that they are known. */
  public Signal images() {
    return requireNonNull(inputs, "the inputs are not known");
  }

  /** The labels written out, as a device that hid nothing might send them. */
  public Signal oneHot() {
    return new Signal(
        new int[] {classes.size()},
        size(),
        i -> {
          float[] row = new float[classes.size()];
          row[labels[i]] = 1;
          return row;
        });
  }
}
