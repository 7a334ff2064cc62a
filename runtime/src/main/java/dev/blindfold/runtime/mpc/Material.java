package dev.blindfold.runtime.mpc;

import dev.blindfold.core.mpc.Gate;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The dealer's correlated randomness, as one role comes by it. Words are shared by their sum, and
 * rows by exclusive or. The leader and the follower get their shares, and the dealer gets the
 * values themselves.
 */
sealed interface Material {
  void start(Gate gate);

  int[] randomWords(Lanes lanes);

  int[] randomRow(Lanes lanes);

  /** Shares of something that only the dealer computes. */
  int[] words(Lanes lanes, Supplier<int[]> value);

  default int[] row(Lanes lanes, Supplier<int[]> value) {
    return row(lanes, value, _ -> {});
  }

  /** The same, and the dealer is shown the leader's share. */
  int[] row(Lanes lanes, Supplier<int[]> value, Consumer<int[]> leaders);

  /** Shares of the bits {@code from} up to {@code to} of some shared words. */
  default int[][] bits(Lanes lanes, int[] words, int from, int to) {
    int[][] clear = this instanceof Dealt ? lanes.transpose(words) : new int[0][];
    int[][] bits = new int[to - from][];
    Arrays.setAll(bits, i -> row(lanes, () -> clear[from + i]));
    return bits;
  }

  /**
   * A party's shares. The leader's all come from its seed.
   *
   * @param corrections where the follower's come from, unless they are plain random
   */
  record Shares(Seed seed, @Nullable Channel corrections, Witness witness) implements Material {
    @Override
    public void start(Gate gate) {
      seed.start(gate);
    }

    @Override
    public int[] randomWords(Lanes lanes) {
      return seed.fill(lanes.words(), lanes.count());
    }

    @Override
    public int[] randomRow(Lanes lanes) {
      return seed.fill(lanes.row(), lanes.width());
    }

    @Override
    public int[] words(Lanes lanes, Supplier<int[]> value) {
      int[] share =
          corrections == null ? randomWords(lanes) : corrections.read(lanes.words(), lanes.count());
      witness.words(share);
      return share;
    }

    @Override
    public int[] row(Lanes lanes, Supplier<int[]> value, Consumer<int[]> leaders) {
      int[] share =
          corrections == null ? randomRow(lanes) : corrections.read(lanes.row(), lanes.width());
      witness.row(share);
      return share;
    }
  }

  /** The dealer's side, which sends the follower each value less the leader's share of it. */
  record Dealt(Seed leader, Seed follower, Channel corrections) implements Material {

    @Override
    public void start(Gate gate) {
      leader.start(gate);
      follower.start(gate);
    }

    @Override
    public int[] randomWords(Lanes lanes) {
      int[] sum = leader.fill(lanes.words(), lanes.count());
      return lanes.add(sum, follower.fill(lanes.words(), lanes.count()), sum);
    }

    @Override
    public int[] randomRow(Lanes lanes) {
      int[] sum = leader.fill(lanes.row(), lanes.width());
      lanes.briefly(() -> lanes.xor(sum, follower.fill(lanes.row(), lanes.width()), sum));
      return sum;
    }

    @Override
    public int[] words(Lanes lanes, Supplier<int[]> value) {
      int[] clear = value.get();
      int[] share = leader.fill(lanes.words(), lanes.count());
      corrections.stream(lanes.subtract(clear, share, share), lanes.count());
      return clear;
    }

    @Override
    public int[] row(Lanes lanes, Supplier<int[]> value, Consumer<int[]> leaders) {
      int[] clear = value.get();
      lanes.briefly(() -> {
        int[] share = leader.fill(lanes.row(), lanes.width());
        leaders.accept(share);
        corrections.stream(lanes.xor(clear, share, share), lanes.width());
      });
      return clear;
    }
  }
}
