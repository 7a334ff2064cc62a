package dev.blindfold.compile.records;

import dev.blindfold.core.table.Feature;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One element of a value in front of the estimator, as a function of one column's cell. */
sealed interface Cell {
  /** The column of a constant. */
  int NO_COLUMN = -1;

  /** Stands for every word that no encoder names. */
  String OTHER = "\0";

  int column();

  /** This cell as a function of its column's word, for an encoder that names these {@code keys}. */
  Word asWord(List<Object> keys, Attributes encoder);

  /** The cell after some arithmetic, given as what that does to a feature. */
  Cell then(UnaryOperator<Feature> step);

  static Word constant(Object value) {
    return new Word(NO_COLUMN, _ -> value, List.of(), false);
  }

  /** A number, imputed and scaled as {@code steps} says. */
  record Numeric(int column, Feature steps) implements Cell {
    @Override
    public Word asWord(List<Object> keys, Attributes encoder) {
      if (steps.scales()) {
        throw encoder.refusal("encodes numbers that were scaled; encode them first");
      }
      List<String> words = new ArrayList<>(keys.stream().map(Attributes::word).toList());
      if (steps.imputes()) {
        words.add(Float.isNaN(steps.missing()) ? "" : Attributes.word((double) steps.missing()));
      }
      return new Word(column, word -> (double) steps.finish(number(word)), words, false);
    }

    private static float number(String word) {
      try {
        return word.isEmpty() ? Float.NaN : Float.parseFloat(word);
      } catch (NumberFormatException other) {
        return Float.MAX_VALUE;
      }
    }

    @Override
    public Cell then(UnaryOperator<Feature> step) {
      return new Numeric(column, step.apply(steps));
    }
  }

  /**
   * A string or a double for each word that the column may hold.
   *
   * @param words those that make a difference
   * @param closed whether the model fails on any other
   */
  record Word(int column, Function<String, Object> value, List<String> words, boolean closed)
      implements Cell {
    @Override
    public Word asWord(List<Object> keys, Attributes encoder) {
      Stream<String> more = keys.stream().filter(String.class::isInstance).map(Attributes::word);
      return new Word(
          column, value, Stream.concat(words.stream(), more).distinct().toList(), closed);
    }

    Word mapped(UnaryOperator<Object> change, boolean closes) {
      return new Word(column, value.andThen(change), words, closed || closes);
    }

    @Override
    public Cell then(UnaryOperator<Feature> step) {
      Feature steps = step.apply(Feature.of(0));
      return mapped(
          value ->
              value instanceof Double number
                  ? (Object) (double) steps.finish(number.floatValue())
                  : value,
          false);
    }
  }
}
