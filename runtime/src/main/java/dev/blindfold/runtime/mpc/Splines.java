package dev.blindfold.runtime.mpc;

import dev.blindfold.core.mpc.Gate;
import java.util.Arrays;

/**
 * A smooth function, in two rounds whatever its number of knots.
 *
 * <p>With z = t + r open, the knot is z's upper bits less r's, and the distance from it is the same
 * of their lower bits. The dealer shares by exclusive or a row for each value that r's upper bits
 * could have, set where they do. Turned by z, these mark the knot. Each side adds up the table's
 * entries where its own share is set; the two sums differ by the knot's entry alone, with a sign
 * that only the dealer knows. The second round takes that sign off. No address or branch depends on
 * a share.
 */
final class Splines {
  /** So many elements of each row stay in the fastest cache. */
  private static final int BLOCK = 1024;

  private final Party party;
  private final Lanes lanes;
  private final Lanes dealing;
  private final int knots;
  private final int cut;
  private final int top;

  Splines(Party party, Gate gate) {
    this.party = party;
    lanes = party.online;
    dealing = party.dealing;
    knots = 1 << gate.bits();
    top = gate.top();
    cut = top - gate.bits();
  }

  int[] run(int[] t, int[] r, int[] heights, int[] slopes) {
    Material material = party.material;
    // The last knot is at the very end, so there is one gap fewer than there are knots.
    int[] z = party.open(lanes.affine(t, knots - 1, 0, lanes.words()), r);
    int[][] clear = party.deals() ? oneHot(dealing.transpose(r)) : new int[0][];
    int[] positive = dealing.filled(0);
    int[][] marks = new int[knots][];
    for (int value = 0; value < knots; value++) {
      int own = value;
      marks[-value & (knots - 1)] =
          material.row(
              dealing,
              () -> clear[own],
              leaders -> dealing.andXor(leaders, clear[own], positive, positive));
    }

    int[] height = lanes.words();
    int[] slope = lanes.words();
    if (!party.deals()) {
      lookUp(turned(marks, lanes.transpose(z)), heights, slopes, height, slope);
    }
    lanes.multiplyAdd(slope, lanes.field(z, cut, cut), height, height);
    int[][] masks = {material.randomWords(dealing), material.randomWords(dealing)};
    int[][] opened = party.open(new int[][] {height, slope}, masks);

    // sign × (height − slope × r's lower bits), multiplied out over what is open and what is dealt.
    int[] sign =
        material.words(
            dealing, () -> dealing.affine(dealing.spread(positive), 2, -1, dealing.words()));
    int[] lower = material.words(dealing, () -> dealing.multiply(sign, dealing.field(r, cut, cut)));
    int[] rest =
        material.words(
            dealing,
            () ->
                dealing.subtract(
                    dealing.multiply(lower, masks[1]),
                    dealing.multiply(sign, masks[0]),
                    dealing.words()));
    lanes.multiplyAdd(opened[0], sign, rest, rest);
    return lanes.subtract(rest, lanes.multiply(opened[1], lower), rest);
  }

  /** For the dealer: a row for each value of r's upper bits. */
  private int[][] oneHot(int[][] bits) {
    int[][] rows = new int[knots][];
    rows[0] = dealing.filled(-1);
    for (int bit = cut, made = 1; bit < top; bit++, made *= 2) {
      for (int value = 0; value < made; value++) {
        rows[made + value] = dealing.and(rows[value], bits[bit]);
        dealing.xor(rows[value], rows[made + value], rows[value]);
      }
    }
    return rows;
  }

  /** Moves each value's marks up by the number in its upper bits, and round the end. */
  private int[][] turned(int[][] marks, int[][] bits) {
    int[][] from = marks;
    int[][] to = new int[knots][];
    Arrays.setAll(to, _ -> lanes.row());
    for (int bit = cut, step = 1; bit < top; bit++, step *= 2) {
      for (int knot = 0; knot < knots; knot++) {
        choose(bits[bit], from[(knot - step) & (knots - 1)], from[knot], to[knot]);
      }
      int[][] spare = from;
      from = to;
      to = spare;
    }
    return from;
  }

  private void choose(int[] where, int[] then, int[] otherwise, int[] out) {
    for (int i = 0, n = lanes.width(); i < n; i++) {
      out[i] = otherwise[i] ^ (where[i] & (then[i] ^ otherwise[i]));
    }
  }

  /** The leader adds up the entries under its marks, and the follower takes its own away. */
  private void lookUp(int[][] marks, int[] heights, int[] slopes, int[] height, int[] slope) {
    int[][][] groups = new int[knots / Integer.SIZE][][];
    Arrays.setAll(
        groups,
        group ->
            lanes.transposed(
                Arrays.copyOfRange(marks, group * Integer.SIZE, (group + 1) * Integer.SIZE)));
    int side = 2 * party.one - 1;
    int width = lanes.width();
    for (int lane = 0; lane < Integer.SIZE; lane++) {
      int own = lane;
      lanes.briefly(() -> {
        int[] heightSums = lanes.filled(0);
        int[] slopeSums = lanes.filled(0);
        for (int from = 0; from < width; from += BLOCK) {
          for (int knot = 0; knot < knots; knot++) {
            addWhere(
                groups[knot / Integer.SIZE][own],
                Integer.SIZE - 1 - knot % Integer.SIZE,
                side * heights[knot],
                heightSums,
                side * slopes[knot],
                slopeSums,
                from,
                Math.min(width, from + BLOCK));
          }
        }
        System.arraycopy(heightSums, 0, height, own * width, width);
        System.arraycopy(slopeSums, 0, slope, own * width, width);
      });
    }
  }

  private static void addWhere(
      int[] marks,
      int toSign,
      int height,
      int[] heights,
      int slope,
      int[] slopes,
      int from,
      int to) {
    for (int i = from; i < to; i++) {
      int marked = (marks[i] << toSign) >> 31;
      heights[i] += marked & height;
      slopes[i] += marked & slope;
    }
  }
}
