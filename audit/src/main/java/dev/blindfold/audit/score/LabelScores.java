package dev.blindfold.audit.score;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.BinomialDistribution;

/** How well guesses match the true classes. */
public final class LabelScores {
  private LabelScores() {}

  /** How often fewer than five classes come before the true one; of equals, the earlier does. */
  public static Interval top5(int[] truth, IntFunction<float[]> scores) {
    return accuracy(
        truth,
        IntStream.range(0, truth.length)
            .map(i -> {
              float[] row = scores.apply(i);
              int label = truth[i];
              return IntStream.range(0, row.length)
                          .filter(c -> row[c] > row[label] || (row[c] == row[label] && c < label))
                          .count()
                      < 5
                  ? label
                  : -1;
            })
            .toArray());
  }

  public static Interval accuracy(int[] truth, int[] guesses) {
    return Interval.share((double) hits(truth, guesses) / truth.length, truth.length);
  }

  /** The mean of each class's recall, with Wilson's interval at its effective number of trials. */
  public static Interval balancedAccuracy(int[] truth, int[] guesses) {
    Map<Integer, Long> sizes = sizes(truth);
    double total =
        IntStream.range(0, truth.length)
            .filter(i -> truth[i] == guesses[i])
            .mapToDouble(i -> 1.0 / requireNonNull(sizes.get(truth[i])))
            .sum();
    return Interval.share(
        Math.min(1, total / sizes.size()),
        Math.pow(sizes.size(), 2) / sizes.values().stream().mapToDouble(size -> 1.0 / size).sum());
  }

  /** The accuracy of always naming the larger class, which no blind guess beats on average. */
  public static double largerClass(int[] truth) {
    return (double) Collections.max(sizes(truth).values()) / truth.length;
  }

  /** The balanced accuracy of any blind guess. */
  public static double chance(int[] truth) {
    return 1.0 / sizes(truth).size();
  }

  /** The chance that a blind guesser is right this often. */
  public static double pValue(int[] truth, int[] guesses) {
    return atLeast(hits(truth, guesses), truth.length, largerClass(truth));
  }

  /** Bernstein's bound on the chance that a blind guesser has this balanced accuracy. */
  public static double balancedPValue(int[] truth, int[] guesses) {
    Map<Integer, Long> sizes = sizes(truth);
    Map<Integer, Long> guessed = sizes(guesses);
    double mean = 0;
    double variance = 0;
    for (Map.Entry<Integer, Long> size : sizes.entrySet()) {
      double share = (double) guessed.getOrDefault(size.getKey(), 0L) / truth.length;
      mean += share / sizes.size();
      variance += share * (1 - share) / size.getValue() / Math.pow(sizes.size(), 2);
    }
    double excess = balancedAccuracy(truth, guesses).value() - Math.max(mean, chance(truth));
    double largestTerm = 1.0 / sizes.size() / Collections.min(sizes.values());
    return excess <= 0
        ? 1
        : Math.exp(-excess * excess / (2 * variance + 2 * largestTerm * excess / 3));
  }

  /** The chance of {@code successes} or more. */
  static double atLeast(int successes, int trials, double probability) {
    return successes == 0
        ? 1
        : BinomialDistribution.of(trials, probability).survivalProbability(successes - 1);
  }

  /** How often each label occurs. */
  public static Map<Integer, Long> sizes(int[] labels) {
    return Arrays.stream(labels)
        .boxed()
        .collect(Collectors.groupingBy(label -> label, TreeMap::new, Collectors.counting()));
  }

  private static int hits(int[] truth, int[] guesses) {
    return (int) IntStream.range(0, truth.length).filter(i -> truth[i] == guesses[i]).count();
  }
}
