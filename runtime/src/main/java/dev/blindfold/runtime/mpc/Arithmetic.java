package dev.blindfold.runtime.mpc;

/** The gates that compare nothing, and so take one round. */
final class Arithmetic {
  /** Makes any value that enters a gate positive, and leaves its highest bit 0. */
  private static final int LIFT = 1 << 30;

  private Arithmetic() {}

  /**
   * The lifted value is z − r, plus 2³² if adding r wrapped around. It did exactly if r has its
   * highest bit and z has not. The borrow from the bits that are cut off is left out, which is the
   * random unit.
   */
  static int[] shift(Party party, int cut, int[] z, int[] r) {
    Lanes lanes = party.online;
    Lanes dealing = party.dealing;
    int kept = Integer.SIZE - cut;
    int[] rKept = party.material.words(dealing, () -> dealing.field(r, Integer.SIZE, kept));
    int[] rHighest = party.material.words(dealing, () -> dealing.field(r, Integer.SIZE, 1));
    lanes.affine(z, 1, LIFT, z);
    int[] wrap = lanes.field(z, Integer.SIZE, 1);
    lanes.affine(wrap, -(1 << kept), 1 << kept, wrap);
    int[] x = lanes.field(z, Integer.SIZE, kept);
    lanes.affine(x, party.one, -party.one * (LIFT >> cut), x);
    return lanes.multiplyAdd(wrap, rHighest, lanes.subtract(x, rKept, x), x);
  }

  /** Beaver's: with x + a and y + b open, xy = (x + a)y − a(y + b) + ab. */
  static int[] product(Party party, int[] x, int[] a, int[] y) {
    Lanes lanes = party.online;
    int[] b = party.material.randomWords(party.dealing);
    int[][] opened = party.open(new int[][] {x, y}, new int[][] {a, b});
    int[] ab = party.material.words(party.dealing, () -> party.dealing.multiply(a, b));
    int[] sum = lanes.multiplyAdd(opened[0], y, ab, lanes.words());
    return lanes.subtract(sum, lanes.multiply(a, opened[1]), sum);
  }
}
