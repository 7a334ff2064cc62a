package dev.blindfold.runtime.mpc;

import dev.blindfold.core.mpc.Gate;
import java.util.Arrays;
import java.util.List;

/**
 * The gates. Each opens z = y + r for a mask r of the dealer's, which turns a question about y into
 * comparing public z with shared r.
 */
final class Gates {
  private Gates() {}

  /**
   * Shares of the result, which last until the party's next gate. The dealer gives no operands, and
   * gets no shares.
   *
   * @param operands shares of the value; then for a product those of the other, and for a spline
   *     its public heights and slopes
   */
  static int[] run(Party party, Gate gate, int[]... operands) {
    party.start(gate);
    int[][] given = party.deals() ? new int[3][0] : operands;
    int[] y = given[0];
    int[] r = party.material.randomWords(party.dealing);
    return switch (gate.kind()) {
      case CLAMP -> clamp(party, gate.top(), gate.bits(), party.open(y, r), r);
      case POSITIVE_PART -> positivePart(party, gate.top(), gate.bits(), y, party.open(y, r), r);
      case NEGATIVE -> Comparisons.negative(party, gate.top(), party.open(y, r), r);
      case SHIFT -> Arithmetic.shift(party, gate.top() - gate.bits(), party.open(y, r), r);
      case PRODUCT -> Arithmetic.product(party, y, r, given[1]);
      case SPLINE -> new Splines(party, gate).run(y, r, given[1], given[2]);
    };
  }

  /**
   * Cut z and r at {@code top}, and let d be the difference of their upper parts and v that of the
   * bits which are kept. The shifted y is d × 2^bits + v, and v may be negative. So it is in range
   * if d = 0 and v ≥ 0, or d = 1 and v < 0; and the result is v if it is in range, plus 2^bits if d
   * ≥ 1.
   */
  private static int[] clamp(Party party, int top, int bits, int[] z, int[] r) {
    Lanes lanes = party.online;
    int[][] zBits = lanes.transpose(z);
    int[][] rBits = party.material.bits(party.dealing, r, top - bits, Integer.SIZE);
    Digits kept = new Digits(party, Arrays.copyOf(rBits, bits));
    // d is small enough that its sign bit is never the only one set.
    Digits upper = new Digits(party, Arrays.copyOfRange(rBits, bits, rBits.length - 1));
    int[][] lessOne = decremented(party, Arrays.copyOfRange(zBits, top, Integer.SIZE));

    Conjunctions digits = new Conjunctions(party);
    int[] vNegative = kept.compare(zBits, top - bits).isLess(digits);
    int[] dZero = upper.compare(zBits, top).isEqual(digits);
    Digits.Compared withOne = upper.compare(lessOne, 0);
    int[] dOne = withOne.isEqual(digits);
    int[] borrow = withOne.isLess(digits);
    digits.run();

    int[] dPositive =
        notNegative(party, lessOne[lessOne.length - 1], rBits[rBits.length - 1], borrow);
    int[] inRange = dZero;
    Conjunctions range = new Conjunctions(party);
    range.addProduct(List.of(vNegative, lanes.xor(dZero, dOne)), inRange);
    range.run();

    List<int[]> masks =
        List.of(party.material.randomRow(party.dealing), party.material.randomRow(party.dealing));
    int[][] opened = party.open(List.of(inRange, dPositive), masks);
    int[] zKept = lanes.field(z, top, bits);
    int[] rKept = party.material.words(party.dealing, () -> party.dealing.field(r, top, bits));
    int[] v = lanes.subtract(party.one == 1 ? zKept : lanes.field(z, top, 0), rKept, lanes.words());
    int[] x = select(party, opened[0], masks.get(0), v, zKept, rKept);
    lanes.addBit(
        lanes.spread(opened[1]),
        party.one,
        party.material.words(party.dealing, () -> party.dealing.spread(masks.get(1))),
        bits,
        x);
    return x;
  }

  private static int[] positivePart(Party party, int top, int bits, int[] y, int[] z, int[] r) {
    int half = bits / 2;
    int[][] zBits = party.online.transpose(z);
    int[][] rBits = party.material.bits(party.dealing, r, top - bits, top + 1);

    Conjunctions digits = new Conjunctions(party);
    int[] lowerLess =
        new Digits(party, Arrays.copyOf(rBits, half)).compare(zBits, top - bits).isLess(digits);
    Digits.Compared upper =
        new Digits(party, Arrays.copyOfRange(rBits, half, bits)).compare(zBits, top - bits + half);
    int[] upperEqual = upper.isEqual(digits);
    int[] borrow = upper.isLess(digits);
    digits.run();

    Conjunctions halves = new Conjunctions(party);
    halves.addProduct(List.of(upperEqual, lowerLess), borrow);
    halves.run();

    int[] mask = party.material.randomRow(party.dealing);
    int[] opened =
        party.open(List.of(notNegative(party, zBits[top], rBits[bits], borrow)), List.of(mask))[0];
    return select(party, opened, mask, y, z, r);
  }

  /** The opposite of a difference's sign bit. */
  private static int[] notNegative(Party party, int[] publicBit, int[] sharedBit, int[] borrow) {
    return party.online.xor(party.share(party.not(publicBit)), party.online.xor(sharedBit, borrow));
  }

  /**
   * Shares of a bit times {@code value}, given that the bit is {@code opened} xor {@code mask} and
   * the value is z − r.
   */
  private static int[] select(
      Party party, int[] opened, int[] mask, int[] value, int[] z, int[] r) {
    int[] bit = party.material.words(party.dealing, () -> party.dealing.spread(mask));
    int[] bitTimesR = party.material.words(party.dealing, () -> party.dealing.multiply(bit, r));
    int[] x = party.online.multiply(bit, z);
    party.online.complementWhere(
        party.online.spread(opened), value, party.online.subtract(x, bitTimesR, x));
    return x;
  }

  /** A public number less one. */
  private static int[][] decremented(Party party, int[][] bits) {
    int[][] result = new int[bits.length][];
    int[] borrow = party.online.filled(-1);
    for (int i = 0; i < bits.length; i++) {
      result[i] = party.online.xor(bits[i], borrow);
      borrow = party.online.and(result[i], borrow);
    }
    return result;
  }
}
