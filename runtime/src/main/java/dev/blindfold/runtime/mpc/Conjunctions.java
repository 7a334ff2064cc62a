package dev.blindfold.runtime.mpc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** One round of AND gates, each with up to four shared inputs and with masks of its own. */
final class Conjunctions {
  private final Party party;
  private final List<int[]> inputs = new ArrayList<>();
  private final List<int[]> masks = new ArrayList<>();
  private final List<Consumer<int[][]>> finishes = new ArrayList<>();

  Conjunctions(Party party) {
    this.party = party;
  }

  /**
   * The product of these rows will be added to {@code sum}, by exclusive or, when the round is
   * {@link #run}.
   */
  void addProduct(List<int[]> rows, int[] sum) {
    if (rows.size() == 1) {
      party.online.xor(sum, rows.getFirst(), sum);
      return;
    }
    int first = inputs.size();
    int[][] fresh = new int[rows.size()][];
    Arrays.setAll(fresh, _ -> party.material.randomRow(party.dealing));
    inputs.addAll(rows);
    masks.addAll(List.of(fresh));
    finishes.add(opened ->
        party.online.xor(
            sum,
            party.product(
                party.products(fresh),
                Arrays.copyOfRange(opened, first, first + fresh.length),
                null),
            sum));
  }

  void run() {
    int[][] opened = party.open(inputs, masks);
    finishes.forEach(finish -> finish.accept(opened));
  }
}
