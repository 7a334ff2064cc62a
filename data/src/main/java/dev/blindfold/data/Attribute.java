package dev.blindfold.data;

import static java.util.Objects.requireNonNull;

import dev.blindfold.core.BadInputException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One of a few values for each example, such as its class or its owner's sex.
 *
 * @param indices for each example, a position in {@code values}
 */
public record Attribute(String name, List<String> values, int[] indices) {
  private static final int MAX_VALUES = 1_000;

  /** A column with more different numbers than this holds amounts, and not codes. */
  private static final int MAX_CODES = 10;

  /** The value of an example that has none. */
  static final String UNKNOWN = "(missing)";

  /** Each different cell is a value. Numbers come in their own order, and before words. */
  static Attribute ofClasses(String name, List<String> cells) {
    List<String> values =
        cells.stream()
            .distinct()
            .sorted(Comparator.comparingDouble(Attribute::number).thenComparing(cell -> cell))
            .toList();
    if (values.size() < 2) {
      throw new BadInputException(
          name + " has only one value, so there is nothing for a server to find out");
    }
    if (values.size() > Math.min(MAX_VALUES, Math.max(MAX_CODES, cells.size() / 2))) {
      throw new BadInputException(
          name
              + " has "
              + values.size()
              + " different values among "
              + cells.size()
              + " examples, too many for an attacker to learn; group them");
    }
    Map<String, Integer> positions = new HashMap<>();
    values.forEach(value -> positions.put(value, positions.size()));
    return new Attribute(
        name,
        values,
        cells.stream().mapToInt(cell -> requireNonNull(positions.get(cell))).toArray());
  }

  /** As {@link #ofClasses}, but amounts such as ages are cut in two at their median. */
  static Attribute of(String name, List<String> cells) {
    List<String> known = cells.stream().filter(cell -> !cell.equals(UNKNOWN)).toList();
    double[] sorted = known.stream().mapToDouble(Attribute::number).sorted().toArray();
    if (Arrays.stream(sorted).anyMatch(Double::isNaN)
        || Arrays.stream(sorted).distinct().count() <= MAX_CODES) {
      return ofClasses(name, cells);
    }
    double most = sorted[sorted.length - 1];
    double cut =
        Arrays.stream(sorted, 0, (sorted.length + 1) / 2)
            .filter(value -> value < most)
            .max()
            .orElseThrow();
    return ofClasses(
        name,
        cells.stream()
            .map(cell ->
                cell.equals(UNKNOWN)
                    ? cell
                    : (number(cell) <= cut ? "at most " : "more than ") + text(cut))
            .toList());
  }

  /** A number as a cell. */
  static String text(double number) {
    return Double.isFinite(number)
        ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString()
        : UNKNOWN;
  }

  private static double number(String cell) {
    return cell.matches("-?\\d+(\\.\\d+)?") ? Double.parseDouble(cell) : Double.NaN;
  }
}
