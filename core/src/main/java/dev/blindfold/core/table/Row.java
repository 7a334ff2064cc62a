package dev.blindfold.core.table;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Input;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One record, by column name. Columns that a model does not use are ignored.
 *
 * @param values its numbers, with NaN for an empty cell
 * @param words its other cells
 */
public record Row(Map<String, Double> values, Map<String, String> words) implements Input {

  /** A record of numbers alone. */
  public Row(Map<String, Double> values) {
    this(values, Map.of());
  }

  /** Each cell is a number, a string, a boolean or an enum constant, or null if it is empty. */
  public static Row of(Map<String, ? extends @Nullable Object> cells) {
    Map<String, Double> values = new HashMap<>();
    Map<String, String> words = new HashMap<>();
    cells.forEach((name, cell) -> {
      switch (cell) {
        case null -> words.put(name, "");
        case Number number -> values.put(name, number.doubleValue());
        case Enum<?> constant -> words.put(name, constant.name());
        case CharSequence _, Character _, Boolean _ -> words.put(name, cell.toString());
        default ->
            throw new BadInputException(
                "column "
                    + name
                    + " holds a "
                    + cell.getClass().getSimpleName()
                    + ", which is no number, word or boolean");
      }
    });
    return new Row(values, words);
  }

  /** A cell as a number: 1 for true, 0 for false, and NaN if it is empty. */
  public double number(String column) {
    Double value = values.get(column);
    if (value != null) {
      return value;
    }
    String word = word(column);
    double truth = Cells.truth(word);
    if (Double.isNaN(truth) && !Cells.isMissing(word)) {
      throw new BadInputException(
          "the row has a word in column " + column + ", where the model takes a number");
    }
    return truth;
  }

  /** A cell as text, which is empty if the cell is. */
  public String word(String column) {
    String word = words.get(column);
    if (word != null) {
      return word;
    }
    Double value = values.get(column);
    if (value == null && !values.containsKey(column) && !words.containsKey(column)) {
      throw new BadInputException(
          "the row has no column " + column + "; give an empty cell as null or NaN");
    }
    return value == null || value.isNaN()
        ? ""
        : value == value.longValue() ? Long.toString(value.longValue()) : value.toString();
  }

  /** The number of columns, never the contents. */
  @Override
  public String toString() {
    return "a row of " + (values.size() + words.size()) + " columns";
  }
}
