package dev.blindfold.audit.score;

import dev.blindfold.train.loop.Trainer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** How well groups found without labels match the true classes. */
public final class ClusterScores {
  private static final int HALVES = 100;

  private ClusterScores() {}

  public static double adjustedRandIndex(int[] truth, int[] groups) {
    int width = 1 + Arrays.stream(truth).max().orElse(0);
    double both =
        pairs(IntStream.range(0, truth.length).map(i -> groups[i] * width + truth[i]).toArray());
    double expected =
        pairs(truth) * pairs(groups) / Math.max(1, truth.length * (truth.length - 1.0) / 2);
    double most = (pairs(truth) + pairs(groups)) / 2;
    return most == expected ? 1 : (both - expected) / (most - expected);
  }

  /** The index, with an interval from random halves: a bootstrap's copies would count as pairs. */
  public static Interval interval(int[] truth, int[] groups) {
    SplittableRandom random = new SplittableRandom(0);
    double[] halves =
        DoubleStream.generate(
                () -> {
                  int[] half =
                      Arrays.copyOf(Trainer.shuffled(truth.length, random), truth.length / 2);
                  return adjustedRandIndex(
                      Arrays.stream(half).map(i -> truth[i]).toArray(),
                      Arrays.stream(half).map(i -> groups[i]).toArray());
                })
            .limit(HALVES)
            .toArray();
    return Interval.around(adjustedRandIndex(truth, groups), Interval.deviation(halves))
        .clipped(-1, 1);
  }

  /** Names each group after its commonest class in one half, and tests those names on the other. */
  public static double pValue(int[] truth, int[] groups) {
    int half = truth.length / 2;
    Map<Integer, Integer> names = new HashMap<>();
    IntStream.range(0, half)
        .boxed()
        .collect(Collectors.groupingBy(i -> groups[i]))
        .forEach((group, members) ->
            names.put(
                group,
                Collections.max(
                        LabelScores.sizes(members.stream().mapToInt(i -> truth[i]).toArray())
                            .entrySet(),
                        Map.Entry.comparingByValue())
                    .getKey()));
    return LabelScores.pValue(
        Arrays.copyOfRange(truth, half, truth.length),
        Arrays.stream(groups, half, groups.length)
            .map(group -> names.getOrDefault(group, -1))
            .toArray());
  }

  private static double pairs(int[] labels) {
    return LabelScores.sizes(labels).values().stream()
        .mapToDouble(size -> size * (size - 1) / 2.0)
        .sum();
  }
}
