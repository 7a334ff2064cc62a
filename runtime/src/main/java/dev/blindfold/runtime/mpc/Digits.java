package dev.blindfold.runtime.mpc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Up to 16 bits of the dealer's mask, in digits of up to four that a public number is compared with
 * for no traffic.
 */
final class Digits {
  private final Party party;
  private final int[] starts;
  private final int[][][] products;

  /** Takes the shared bits, lowest first. */
  Digits(Party party, int[][] bits) {
    int count = Math.ceilDiv(bits.length, 4);
    this.party = party;
    this.starts =
        IntStream.rangeClosed(0, count).map(digit -> digit * bits.length / count).toArray();
    this.products = new int[count][][];
    Arrays.setAll(
        products,
        digit -> party.products(Arrays.copyOfRange(bits, starts[digit], starts[digit + 1])));
  }

  /**
   * For each digit, highest first, shares of whether the public number's is less than the mask's,
   * and whether equal.
   */
  record Compared(Party party, List<int[]> less, List<int[]> equal) {
    /** Whether the whole number is less, once the round has run. */
    int[] isLess(Conjunctions round) {
      int[] sum = party.online.filled(0);
      for (int digit = 0; digit < less.size(); digit++) {
        List<int[]> factors = new ArrayList<>(equal.subList(0, digit));
        factors.add(less.get(digit));
        round.addProduct(factors, sum);
      }
      return sum;
    }

    /** Whether the whole number is equal, once the round has run. */
    int[] isEqual(Conjunctions round) {
      int[] sum = party.online.filled(0);
      round.addProduct(equal, sum);
      return sum;
    }
  }

  /** Takes public bits, of which this mask's start at {@code from}. */
  Compared compare(int[][] bits, int from) {
    Compared result = new Compared(party, new ArrayList<>(), new ArrayList<>());
    for (int digit = products.length - 1; digit >= 0; digit--) {
      int first = from + starts[digit];
      int[][] inverted = new int[starts[digit + 1] - starts[digit]][];
      Arrays.setAll(inverted, i -> party.not(bits[first + i]));
      int[] less = party.online.filled(0);
      result.equal.add(party.product(products[digit], inverted, less));
      result.less.add(less);
    }
    return result;
  }
}
