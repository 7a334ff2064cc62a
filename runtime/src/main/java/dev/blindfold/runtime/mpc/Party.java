package dev.blindfold.runtime.mpc;

import dev.blindfold.core.mpc.Gate;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One role's steps within a gate. The dealer takes the same steps as the other two, so that all
 * three draw material in one order; but it has no peer, and its {@code online} lanes are empty.
 */
final class Party {
  /** For computing on shares. */
  final Lanes online;

  /** For material. */
  final Lanes dealing;

  final Material material;

  /** This party's share of the number 1. */
  final int one;

  private final @Nullable Channel peer;
  private final Witness witness;
  private int[] ones = {};
  private int[] shareOfOnes = {};

  Party(Lanes lanes, Material material, @Nullable Channel peer, boolean leads, Witness witness) {
    this.online = peer == null ? new Lanes() : lanes;
    this.dealing = lanes;
    this.material = material;
    this.one = leads ? 1 : 0;
    this.peer = peer;
    this.witness = witness;
  }

  void start(Gate gate) {
    dealing.start(gate.count());
    online.start(peer == null ? 0 : gate.count());
    material.start(gate);
    witness.gate(gate);
    ones = online.filled(-1);
    shareOfOnes = online.filled(-one);
  }

  boolean deals() {
    return peer == null;
  }

  int[] not(int[] publicRow) {
    return online.xor(publicRow, ones);
  }

  /** A share of a public row. */
  int[] share(int[] publicRow) {
    return online.and(publicRow, shareOfOnes);
  }

  /** One round: makes {@code value + mask} public. */
  int[] open(int[] value, int[] mask) {
    return open(new int[][] {value}, new int[][] {mask})[0];
  }

  /** One round: makes each value plus its mask public. */
  int[][] open(int[][] values, int[][] masks) {
    int[][] sums = new int[values.length][];
    Arrays.setAll(sums, i -> online.add(values[i], masks[i], online.words()));
    Arrays.stream(masks).forEach(witness::words);
    if (peer != null) {
      for (int[] sum : sums) {
        peer.write(sum, online.count());
      }
      peer.flush();
      int[] theirs = online.words();
      for (int[] sum : sums) {
        witness.words(peer.read(theirs, online.count()));
        witness.words(online.add(sum, theirs, sum));
      }
    }
    return sums;
  }

  /** One round: makes each row xor its mask public. */
  int[][] open(List<int[]> rows, List<int[]> masks) {
    int[][] opened = new int[rows.size()][];
    Arrays.setAll(opened, i -> online.xor(rows.get(i), masks.get(i)));
    if (peer != null) {
      for (int[] row : opened) {
        peer.write(row, online.width());
      }
      peer.flush();
      int[] theirs = online.row();
      for (int[] row : opened) {
        witness.row(peer.read(theirs, online.width()));
        witness.row(online.xor(row, theirs, row));
      }
    }
    return opened;
  }

  /** Shares of the product of each subset of some dealt bits, by the subset's number. */
  int[][] products(int[][] bits) {
    int[][] table = new int[1 << bits.length][];
    table[0] = shareOfOnes;
    for (int subset = 1; subset < table.length; subset++) {
      int[] lowest = bits[Integer.numberOfTrailingZeros(subset)];
      int rest = subset & (subset - 1);
      table[subset] =
          rest == 0 ? lowest : material.row(dealing, () -> dealing.and(table[rest], lowest));
    }
    return table;
  }

  /**
   * With no traffic, a share of the product of every {@code dealt bit xor public bit}.
   *
   * @param firstDifference if given, gains the sum over each position of both of its bits times the
   *     product of those above it
   */
  int[] product(int[][] products, int[][] publicBits, int @Nullable [] firstDifference) {
    int[] result = online.row();
    online.briefly(() -> {
      int[][] table = products.clone();
      for (int bit = publicBits.length - 1; bit >= 0; bit--) {
        if (firstDifference != null) {
          online.andXor(publicBits[bit], table[1 << bit], firstDifference, firstDifference);
        }
        for (int subset = 0; subset < 1 << bit; subset++) {
          int[] out =
              bit == 0 ? result : bit == publicBits.length - 1 ? online.row() : table[subset];
          table[subset] =
              online.andXor(publicBits[bit], table[subset], table[subset | (1 << bit)], out);
        }
      }
    });
    return result;
  }
}
