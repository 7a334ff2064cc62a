package dev.blindfold.core.table;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.ClassNames;
import java.util.List;
import java.util.Locale;

/**
 * One feature, and how its cells become a network's inputs. Scaling is arithmetic alone, so that
 * its time does not depend on the value.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.DEDUCTION)
@JsonSubTypes({
  @JsonSubTypes.Type(Column.Compressed.class),
  @JsonSubTypes.Type(Column.Ranked.class),
  @JsonSubTypes.Type(Column.Raw.class),
  @JsonSubTypes.Type(Column.Words.class)
})
public sealed interface Column {
  String name();

  /** In the training file, from 0. */
  int position();

  /** How many of a network's inputs it fills. */
  default int size() {
    return 1;
  }

  default List<String> inputNames() {
    return List.of(name());
  }

  /** Refuses a row's cell if {@link #encode} would. */
  void check(Row row);

  /** Writes those inputs, from {@code at} on. */
  void encode(Row row, float[] inputs, int at);

  /** A number or a word that {@link #encode} takes to these inputs. */
  Object decode(double[] inputs, int at);

  /**
   * False for a cell that tells the model nothing: an empty number, or a word that it does not
   * know.
   */
  default boolean knows(Row row) {
    return true;
  }

  /** The lowest and the highest that {@link #encode} gives. */
  double[] range();

  /** A row's number, which may be NaN only if the model has a use for an empty cell. */
  private static double number(Row row, String name, boolean mayBeEmpty, double largest) {
    double value = row.number(name);
    if (Math.abs(value) > largest) {
      throw new BadInputException("the number in column " + name + " is too large");
    }
    if (!mayBeEmpty && Double.isNaN(value)) {
      throw new BadInputException(
          "the cell in column " + name + " is empty, and this model needs a number there");
    }
    return value;
  }

  /** A number as it is, for an imported model. An empty cell is NaN, or else is refused. */
  record Raw(String name, int position, boolean mayBeEmpty, double low, double high)
      implements Column {
    /**
     * Takes any float. A number outside a narrower column's {@code low} to {@code high} is refused.
     */
    public Raw(String name, int position, boolean mayBeEmpty) {
      this(name, position, mayBeEmpty, -Float.MAX_VALUE, Float.MAX_VALUE);
    }

    public Raw {
      BadInputException.requireSound(
          position >= 0 && low <= high, "a column has no place or no range");
    }

    @Override
    public void encode(Row row, float[] inputs, int at) {
      check(row);
      inputs[at] = (float) row.number(name);
    }

    @Override
    public void check(Row row) {
      double value = number(row, name, mayBeEmpty, Float.MAX_VALUE);
      if (value < low || value > high) {
        throw new BadInputException(
            String.format(
                Locale.ROOT,
                "the number in column %s is outside %.4g to %.4g, which is all that this model can"
                    + " represent; import it again with --data that has such rows, or use pad",
                name,
                low,
                high));
      }
    }

    @Override
    public Object decode(double[] inputs, int at) {
      return Math.clamp(inputs[at], low, high);
    }

    @Override
    public double[] range() {
      return new double[] {low, high};
    }
  }

  /**
   * An input for each of {@code words}, which is 1 for the row's word. The empty word stands for an
   * empty cell.
   *
   * @param exact whether spelling counts; if not, the words are as {@link Cells#category} gives
   *     them
   */
  record Words(String name, int position, List<String> words, boolean exact, Others others)
      implements Column {

    /** Which other cells are taken. They leave every input 0, and the rest are refused. */
    public enum Others {
      NONE,
      /** A number is more likely another column's cell, or a code for a word, than a new word. */
      WORDS,
      ALL
    }

    public Words {
      BadInputException.requireSound(
          position >= 0 && !words.isEmpty(), "a column has no place or no words");
    }

    /**
     * The categories of an imported model's one-hot encoder, which if {@code closed} takes no
     * others.
     */
    public static Words exact(String name, int position, List<String> words, boolean closed) {
      Others open = words.stream().anyMatch(Cells::looksNumeric) ? Others.ALL : Others.WORDS;
      return new Words(name, position, List.copyOf(words), true, closed ? Others.NONE : open);
    }

    @Override
    public int size() {
      return words.size();
    }

    @Override
    public List<String> inputNames() {
      return words.stream().map(word -> name + ": " + (word.isEmpty() ? "empty" : word)).toList();
    }

    @Override
    public void check(Row row) {
      String cell = row.word(name);
      if (others == Others.NONE && index(cell) < 0) {
        throw new BadInputException(
            "the cell in column " + name + " is none of the model's words: " + someWords());
      }
      if (others == Others.WORDS && Cells.looksNumeric(cell) && index(cell) < 0) {
        throw new BadInputException(
            "the cell in column "
                + name
                + " is a number, where the model takes words: "
                + someWords());
      }
    }

    @Override
    public void encode(Row row, float[] inputs, int at) {
      check(row);
      int index = index(row.word(name));
      for (int i = 0; i < words.size(); i++) {
        inputs[at + i] = (Integer.toUnsignedLong(i ^ index) - 1) >>> 63;
      }
    }

    private String someWords() {
      return String.join(", ", words.stream().filter(word -> !word.isEmpty()).limit(8).toList())
          + (words.size() > 8 ? " and others" : "");
    }

    /** A cell's place among the words, or -1. */
    int index(String cell) {
      int same = only(exact ? cell : Cells.category(cell), false);
      if (same >= 0) {
        return same;
      }
      String tidied = Cells.isMissing(cell) ? "" : Cells.tidied(ClassNames.normal(cell));
      return only(tidied, !exact || !Double.isNaN(Cells.truth(cell)));
    }

    /** Looks at every word, wherever the match is. */
    private int only(String wanted, boolean anyCase) {
      int matches = 0;
      int place = 0;
      for (int i = 0; i < words.size(); i++) {
        int match =
            Boolean.compare(
                anyCase ? words.get(i).equalsIgnoreCase(wanted) : words.get(i).equals(wanted),
                false);
        matches += match;
        place += match * i;
      }
      return matches == 1 ? place : -1;
    }

    @Override
    public Object decode(double[] inputs, int at) {
      int best = 0;
      for (int i = 1; i < words.size(); i++) {
        best = inputs[at + i] > inputs[at + best] ? i : best;
      }
      return words.get(best);
    }

    @Override
    public boolean knows(Row row) {
      return index(row.word(name)) >= 0;
    }

    @Override
    public double[] range() {
      return new double[] {0, 1};
    }
  }

  /** Takes {@code centre} away, and multiplies by {@code gain}. */
  record Affine(double centre, double gain) {
    public static final Affine NONE = new Affine(0, 1);

    public Affine {
      BadInputException.requireSound(
          Double.isFinite(centre) && Double.isFinite(gain) && gain >= 0,
          "a column's scale is not a number");
    }

    public double apply(double value) {
      return (value - centre) * gain;
    }

    double undo(double value) {
      return gain == 0 ? centre : value / gain + centre;
    }
  }

  /**
   * Linear for usual values, and growing by one for each doubling beyond them. An extreme value so
   * stays apart from a high one, and does not swamp the other columns. A second input is 1 for an
   * empty cell, and the first is then 0.
   *
   * @param notation the training file's separator and decimal mark, or nothing if they are not
   *     known
   */
  record Compressed(String name, int position, String notation, Affine before, Affine after)
      implements Column {
    private static final double LIMIT = 32;
    private static final long ONE = Double.doubleToRawLongBits(1);
    private static final long INFINITY = Double.doubleToRawLongBits(Double.POSITIVE_INFINITY);

    public Compressed {
      BadInputException.requireSound(
          position >= 0 && after.gain <= 1 && Math.abs(after.centre) <= 2048,
          "a column's scale is out of range");
    }

    @Override
    public int size() {
      return 2;
    }

    @Override
    public List<String> inputNames() {
      return List.of(name, name + ": empty");
    }

    @Override
    public void encode(Row row, float[] inputs, int at) {
      double value = number(row, name, true, Double.MAX_VALUE);
      // Without its sign, only NaN has higher bits than infinity.
      long empty = (INFINITY - (Double.doubleToRawLongBits(value) & Long.MAX_VALUE)) >>> 63;
      inputs[at] = (float) (scaled(value) * (1 - empty));
      inputs[at + 1] = empty;
    }

    @Override
    public void check(Row row) {
      number(row, name, true, Double.MAX_VALUE);
    }

    @Override
    public Object decode(double[] inputs, int at) {
      return inputs[at + 1] > 0.5 ? Double.NaN : unscaled(inputs[at]);
    }

    @Override
    public boolean knows(Row row) {
      return !Double.isNaN(row.number(name));
    }

    public double scaled(double value) {
      double free = after.apply(compress(before.apply(value)));
      return (Math.abs(free + LIMIT) - Math.abs(free - LIMIT)) / 2;
    }

    /** A double's bits are a piecewise linear log₂ of it, which is finite even at infinity. */
    public static double compress(double value) {
      return Math.copySign(
          (Double.doubleToRawLongBits(1 + Math.abs(value)) - ONE) * 0x1p-52, value);
    }

    /** A value that {@link #scaled} takes to this one. */
    public double unscaled(double scaled) {
      double free = after.undo(scaled);
      double size = Double.longBitsToDouble(ONE + (long) (Math.min(1023, Math.abs(free)) * 0x1p52));
      return Math.clamp(
          before.undo(Math.copySign(size - 1, free)), -Double.MAX_VALUE, Double.MAX_VALUE);
    }

    @Override
    public double[] range() {
      return new double[] {-LIMIT, LIMIT};
    }
  }

  /**
   * The first release's scale, which its models and checkpoints keep: a rank among the training
   * values, as a whole number from 0 to 255. Between two knots the rank is interpolated, and beyond
   * them it stays.
   *
   * @param ranks of the knots, from 0 to 1
   */
  record Ranked(String name, int position, double[] knots, double[] ranks) implements Column {
    public Ranked {
      BadInputException.requireSound(
          knots.length == ranks.length && knots.length > 0 && position >= 0,
          "a column's knots and ranks do not fit");
    }

    @Override
    public void encode(Row row, float[] inputs, int at) {
      inputs[at] = (float) scaled(number(row, name, false, Double.MAX_VALUE));
    }

    @Override
    public void check(Row row) {
      number(row, name, false, Double.MAX_VALUE);
    }

    public double scaled(double value) {
      return (int) (255 * interpolate(knots, ranks, value) + 0.5) & 0xff;
    }

    @Override
    public Object decode(double[] inputs, int at) {
      return knots[0] + interpolate(ranks, knots, inputs[at] / 255);
    }

    /** How far {@code to} has risen at {@code at}: a sum over every segment, whatever the value. */
    private static double interpolate(double[] from, double[] to, double at) {
      double rise = 0;
      for (int i = 1; i < from.length; i++) {
        double share = (at - from[i - 1]) / Math.max(Double.MIN_NORMAL, from[i] - from[i - 1]);
        rise += (to[i] - to[i - 1]) * unit(share);
      }
      return rise;
    }

    /** Clamps to 0..1 on the bits, which are ordered as positive doubles are. */
    private static double unit(double value) {
      long bits = Double.doubleToRawLongBits(value);
      long excess = (bits & ~(bits >> 63)) - Compressed.ONE;
      return Double.longBitsToDouble(Compressed.ONE + (excess & (excess >> 63)));
    }

    @Override
    public double[] range() {
      return new double[] {0, 255};
    }
  }
}
