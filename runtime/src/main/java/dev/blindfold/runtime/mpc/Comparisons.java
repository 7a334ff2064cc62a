package dev.blindfold.runtime.mpc;

import java.util.Arrays;
import java.util.List;

/** The gate that trees are made of: an exact sign, as a shared 0 or 1. */
final class Comparisons {
  /** The most bits that one round of AND gates joins. */
  private static final int ONE_ROUND = 16;

  private Comparisons() {}

  /** Bit {@code top} of z − r is those two's own bits, and the borrow from all below. */
  static int[] negative(Party party, int top, int[] z, int[] r) {
    Lanes lanes = party.online;
    int[][] zBits = lanes.transpose(z);
    int[][] rBits = party.material.bits(party.dealing, r, 0, top + 1);
    int[] sign =
        lanes.xor(party.share(zBits[top]), lanes.xor(rBits[top], borrow(party, top, zBits, rBits)));

    int[] mask = party.material.randomRow(party.dealing);
    int[] opened = party.open(List.of(sign), List.of(mask))[0];
    int[] result = lanes.field(z, top, 0);
    lanes.addBit(
        lanes.spread(opened),
        party.one,
        party.material.words(party.dealing, () -> party.dealing.spread(mask)),
        0,
        result);
    return result;
  }

  /** Whether z is less than r, in their lowest {@code bits}. */
  private static int[] borrow(Party party, int bits, int[][] z, int[][] r) {
    int lower = Math.max(0, bits - ONE_ROUND);
    Conjunctions digits = new Conjunctions(party);
    Digits.Compared upper = new Digits(party, Arrays.copyOfRange(r, lower, bits)).compare(z, lower);
    int[] less = upper.isLess(digits);
    if (lower == 0) {
      digits.run();
      return less;
    }
    int[] equal = upper.isEqual(digits);
    int[] lowerLess = new Digits(party, Arrays.copyOf(r, lower)).compare(z, 0).isLess(digits);
    digits.run();

    Conjunctions halves = new Conjunctions(party);
    halves.addProduct(List.of(equal, lowerLess), less);
    halves.run();
    return less;
  }
}
