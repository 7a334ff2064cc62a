package dev.blindfold.data;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Input;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A data set divided for one model. Every choice follows from the examples' contents and not from a
 * seed, so copies of one image stay on one side and every run divides alike.
 *
 * @param heldOut fingerprints of the test examples, if the data had no test part of its own
 */
public record Partition(
    List<String> classes,
    List<Example> train,
    List<Example> validation,
    List<Example> test,
    List<String> heldOut) {
  private static final double TEST_SHARE = 0.2;
  private static final int MAX_TEST = 10_000;
  private static final double VALIDATION_SHARE = 0.1;
  private static final int MAX_VALIDATION = 5_000;
  private static final int MIN_EVIDENCE = 10;

  /** Adds the parts that the data lacks, each a stratified share of its training part. */
  public static Partition forTraining(Dataset data, int limit) {
    if (data.train().isEmpty()) {
      throw new BadInputException(data.name() + " has no training part");
    }
    List<Example> train = data.train();
    List<Example> test = data.test();
    List<String> heldOut = List.of();
    if (test.isEmpty()) {
      test = stratified(train, Math.min(MAX_TEST, TEST_SHARE * train.size()));
      train = without(train, test);
      heldOut = test.stream().map(Partition::key).distinct().toList();
    }
    train = sample(train, limit);
    List<Example> validation = sample(data.validation(), limit);
    if (validation.isEmpty()) {
      validation = stratified(train, Math.min(MAX_VALIDATION, VALIDATION_SHARE * train.size()));
      train = without(train, validation);
    }
    if (train.stream().map(Example::label).distinct().count() < 2 || validation.isEmpty()) {
      throw new BadInputException(
          data.name()
              + " is too small to train on: it needs at least 2 classes, with 3 different examples"
              + " each");
    }
    return new Partition(data.classes(), train, validation, test, heldOut);
  }

  /**
   * Divides data to score a model, with labels in the model's order. The test part is the data's
   * own; failing that, what the model held out, if it was made from this data; failing that, all of
   * it. {@link Coverage} says which.
   */
  public static Partition forScoring(Dataset data, List<String> classes, List<String> heldOut) {
    int[] labels = ClassMatch.of(data, classes).outputs();
    UnaryOperator<List<Example>> relabel =
        part -> part.stream().map(e -> e.labelled(labels[e.label()])).toList();
    List<Example> train = relabel.apply(data.train());
    List<Example> validation = relabel.apply(data.validation());
    List<Example> test = relabel.apply(data.test());
    if (test.isEmpty()) {
      test = among(train, heldOut);
      if (!isTrainingData(train, test, heldOut.size())) {
        return new Partition(
            classes,
            List.of(),
            List.of(),
            Stream.concat(train.stream(), validation.stream()).toList(),
            heldOut);
      }
      train = without(train, test);
    }
    return new Partition(classes, train, validation, test, heldOut);
  }

  /** At most {@code limit} examples, spread evenly over the classes in their own proportions. */
  public static List<Example> sample(List<Example> examples, int limit) {
    if (examples.size() <= limit) {
      return examples;
    }
    record Placed(Example example, double position) {}
    List<Placed> placed = new ArrayList<>();
    for (List<Example> group : byClass(examples)) {
      for (int i = 0; i < group.size(); i++) {
        placed.add(new Placed(group.get(i), (double) i / group.size()));
      }
    }
    if (placed.stream().filter(one -> one.position == 0).count() > limit) {
      // There is no room for every class, as with a regression's targets, so none may come first.
      placed.sort(Comparator.comparingLong(one -> one.example.fingerprint()));
    }
    return placed.stream()
        .sorted(Comparator.comparingDouble(Placed::position))
        .limit(limit)
        .map(Placed::example)
        .toList();
  }

  /**
   * About {@code count} examples: at least one of each class, but never a class's last. One whose
   * copies alone would be more than that stays behind, unless its class has no other.
   */
  public static List<Example> stratified(List<Example> examples, double count) {
    Set<Long> chosen = new HashSet<>();
    Map<Long, Long> copies =
        examples.stream()
            .collect(Collectors.groupingBy(Example::fingerprint, Collectors.counting()));
    for (List<Example> group : byClass(examples)) {
      List<Long> distinct =
          group.stream()
              .map(Example::fingerprint)
              .distinct()
              .sorted(
                  Comparator.comparing(
                      one -> copies.getOrDefault(one, 0L) <= Math.max(MIN_EVIDENCE, count)))
              .toList();
      int share = (int) Math.max(1, Math.round(count * distinct.size() / examples.size()));
      chosen.addAll(
          distinct.subList(
              distinct.size() - Math.min(share, distinct.size() - 1), distinct.size()));
    }
    return examples.stream().filter(example -> chosen.contains(example.fingerprint())).toList();
  }

  /** The examples whose contents are not among {@code others}. */
  public static List<Example> without(List<Example> examples, List<Example> others) {
    Set<Long> taken = others.stream().map(Example::fingerprint).collect(Collectors.toSet());
    return examples.stream().filter(example -> !taken.contains(example.fingerprint())).toList();
  }

  private static Collection<List<Example>> byClass(List<Example> examples) {
    return examples.stream()
        .sorted(Comparator.comparingLong(Example::fingerprint))
        .collect(Collectors.groupingBy(Example::label, TreeMap::new, Collectors.toList()))
        .values();
  }

  /** The examples that a model's {@code heldOut} names. */
  static List<Example> among(List<Example> examples, List<String> heldOut) {
    Set<String> keys = Set.copyOf(heldOut);
    return examples.stream().filter(example -> keys.contains(key(example))).toList();
  }

  /**
   * Whether data is what a model was made from, perhaps grown or cut down, and not a test set that
   * shares a few examples with that. Either most of what was held out is there, or it is at least
   * half as common as in the original, by more than the chance of a few examples.
   */
  private static boolean isTrainingData(List<Example> all, List<Example> found, int heldOut) {
    long distinct = found.stream().map(Example::fingerprint).distinct().count();
    return 2 * distinct > heldOut
        || (distinct >= MIN_EVIDENCE && found.size() >= TEST_SHARE / 2 * all.size());
  }

  private static String key(Example example) {
    return HexFormat.of().toHexDigits(example.fingerprint());
  }

  /** The inputs of a {@link #sample}, each read when it is needed. */
  public static List<Input> inputs(List<Example> examples, int limit) {
    List<Example> sample = sample(examples, limit);
    return new AbstractList<>() {
      @Override
      public Input get(int index) {
        return sample.get(index).input();
      }

      @Override
      public int size() {
        return sample.size();
      }
    };
  }
}
