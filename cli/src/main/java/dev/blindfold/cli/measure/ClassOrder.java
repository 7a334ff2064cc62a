package dev.blindfold.cli.measure;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Which class each of a network's outputs stands for.
 *
 * @param labels for each output, an index into the classes as they are now
 * @param rule what orders them, for the user
 */
record ClassOrder(List<Integer> labels, String rule) {
  /** An order that follows no rule is advised only if it can be printed whole. */
  static final int MAX_LISTED = 100;

  /** The order as it is, and then those in which training scripts list a data set's folders. */
  static List<ClassOrder> usual(List<String> names) {
    List<ClassOrder> orders = new ArrayList<>();
    orders.add(sorted(names, (_, _) -> 0, "as they are"));
    orders.add(sorted(names, Comparator.naturalOrder(), "sorted as text"));
    orders.add(sorted(names, String.CASE_INSENSITIVE_ORDER, "sorted as text, whatever their case"));
    // Of two names that differ only in a number, the shorter has the smaller one.
    orders.add(
        sorted(
            names,
            Comparator.comparing((String name) -> name.replaceAll("\\d+", "0"))
                .thenComparingInt(String::length)
                .thenComparing(Comparator.naturalOrder()),
            "sorted by number"));
    return orders;
  }

  private static ClassOrder sorted(List<String> names, Comparator<String> order, String rule) {
    return new ClassOrder(
        IntStream.range(0, names.size())
            .boxed()
            .sorted(Comparator.comparing(names::get, order))
            .toList(),
        rule);
  }

  /** Pairs outputs with classes, those that most of the {@code used} examples pair first. */
  static ClassOrder fitted(int classes, int[] answers, int[] truth, IntPredicate used) {
    int[] votes = new int[classes * classes];
    IntStream.range(0, truth.length)
        .filter(used)
        .forEach(i -> votes[answers[i] * classes + truth[i]]++);
    Map<Integer, Integer> labels = new TreeMap<>();
    IntStream.range(0, votes.length)
        .boxed()
        .sorted(
            Comparator.comparingInt((Integer cell) -> -votes[cell])
                .thenComparing(cell -> cell / classes != cell % classes))
        .forEachOrdered(cell -> {
          if (!labels.containsValue(cell % classes)) {
            labels.putIfAbsent(cell / classes, cell % classes);
          }
        });
    return new ClassOrder(List.copyOf(labels.values()), "in this order");
  }

  /** Which examples are right under an order that was fitted to the other half of their class. */
  static BitSet rightWhenFitted(int classes, int[] answers, int[] truth) {
    int[] seen = new int[classes];
    int[] half = Arrays.stream(truth).map(label -> seen[label]++ % 2).toArray();
    List<ClassOrder> orders =
        List.of(
            fitted(classes, answers, truth, i -> half[i] == 1),
            fitted(classes, answers, truth, i -> half[i] == 0));
    BitSet right = new BitSet();
    for (int i = 0; i < truth.length; i++) {
      right.set(i, orders.get(half[i]).label(answers[i]) == truth[i]);
    }
    return right;
  }

  int label(int output) {
    return labels.get(output);
  }

  boolean isIdentity() {
    return IntStream.range(0, labels.size()).allMatch(output -> label(output) == output);
  }

  String advice(List<String> names) {
    return "--classes FILE, where FILE has the classes one a line, "
        + rule
        + ": "
        + labels.stream().limit(MAX_LISTED).map(names::get).collect(Collectors.joining(", "))
        + (labels.size() > MAX_LISTED ? ", ..." : "");
  }
}
