package dev.blindfold.audit.scheme;

import dev.blindfold.audit.attack.View;
import dev.blindfold.audit.attack.Words;
import dev.blindfold.client.internal.mpc.Encoding;
import dev.blindfold.core.DataType;
import dev.blindfold.core.cost.GateCosts;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.ClientManifest;
import dev.blindfold.core.mpc.Gate;
import dev.blindfold.runtime.mpc.Witness;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What one of mpc's roles sees of a batch: all of its share of the input and of the answer, and a
 * sample of everything in between. A gate's sample is all that the role drew, received and opened
 * for a few of its values. The dealer has no shares, so its first and its last masks stand for
 * them.
 */
final class RoleView implements Witness {
  static final int MAX_WORDS = 1_024;

  /** About how many words a role sees of one value of a gate, with its bits packed. */
  private static final int WORDS_PER_VALUE = 12;

  private final int[] inputShape;
  private final int sampled;
  private final List<int[]> between = new ArrayList<>();
  private final List<Long> gaps = new ArrayList<>();
  private int batch = 1;
  private int count;
  private int[] lanes = {};
  private int[] bits = {};
  private int packed;
  private int[] first = {};
  private int[] last = {};
  private long lastGate;

  RoleView(ClientFolder folder) {
    ClientManifest model = folder.manifest();
    inputShape =
        Encoding.read(folder)
            .map(sent -> new int[] {1, 1, sent.size()})
            .orElse(model.preprocessing().shape());
    sampled =
        Math.max(
            1,
            MAX_WORDS
                / WORDS_PER_VALUE
                / (int) model.layers().stream().filter(GateCosts::isGate).count());
  }

  void start(int inputs) {
    batch = inputs;
    between.clear();
    gaps.clear();
    first = new int[0];
    lastGate = System.nanoTime();
  }

  @Override
  public void input(int[] share) {
    first = share.clone();
  }

  @Override
  public void gate(Gate gate) {
    long now = System.nanoTime();
    gaps.add(now - lastGate);
    lastGate = now;
    count = gate.count();
    int each = count / batch;
    lanes =
        IntStream.range(0, batch * sampled)
            .map(i -> i / sampled * each + (int) ((2L * (i % sampled) + 1) * each / (2L * sampled)))
            .toArray();
    packed = 0;
  }

  @Override
  public void words(int[] words) {
    first = first.length == 0 ? Arrays.copyOf(words, count) : first;
    last = Arrays.stream(lanes).map(lane -> words[lane]).toArray();
    between.add(last);
  }

  @Override
  public void row(int[] row) {
    if (packed++ % Integer.SIZE == 0) {
      bits = new int[lanes.length];
      between.add(bits);
    }
    int width = Math.ceilDiv(count, Integer.SIZE);
    for (int i = 0; i < lanes.length; i++) {
      bits[i] = (bits[i] << 1) | ((row[lanes[i] % width] >>> (lanes[i] / width)) & 1);
    }
  }

  @Override
  public void output(int[] share) {
    last = share.clone();
  }

  long[] gapNanos() {
    return gaps.stream().mapToLong(Long::longValue).toArray();
  }

  Map<View, Words> seen(int item) {
    return Map.of(
        View.RECEIVED,
        words(inputShape, part(first, item)),
        View.LATER,
        flat(between.stream().flatMapToInt(all -> Arrays.stream(part(all, item))).toArray()),
        View.COMPUTED,
        flat(part(last, item)));
  }

  /** The sums of two roles' shares. */
  Map<View, Words> joined(RoleView other, int item) {
    return Map.of(
        View.RECEIVED,
        words(inputShape, sum(part(first, item), part(other.first, item))),
        View.COMPUTED,
        flat(sum(part(last, item), part(other.last, item))));
  }

  private static int[] sum(int[] a, int[] b) {
    return IntStream.range(0, a.length).map(i -> a[i] + b[i]).toArray();
  }

  private int[] part(int[] all, int item) {
    return Arrays.copyOfRange(all, item * (all.length / batch), (item + 1) * (all.length / batch));
  }

  private static Words flat(int[] row) {
    return words(new int[] {row.length}, row);
  }

  private static Words words(int[] shape, int[] row) {
    return new Words(DataType.INT32, shape, new int[][] {row});
  }
}
