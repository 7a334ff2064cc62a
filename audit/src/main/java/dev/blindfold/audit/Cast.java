package dev.blindfold.audit;

import dev.blindfold.audit.result.Finding;
import dev.blindfold.data.Dataset;
import dev.blindfold.data.Example;
import dev.blindfold.data.Partition;
import dev.blindfold.train.loop.Trainer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * A data set's examples, shared out between the attacker and the victims, in the order of their
 * queries.
 */
record Cast(List<Example> attackers, List<Example> victims) {
  /**
   * The attacker gets the training part; data that has none is shared out between the two sides.
   */
  static Cast of(Dataset data, Partition parts) {
    List<Example> test =
        parts.train().isEmpty()
            ? Partition.stratified(parts.test(), parts.test().size() / 2.0)
            : parts.test();
    List<Example> train =
        Partition.without(parts.train().isEmpty() ? parts.test() : parts.train(), test);
    Queries.requireEnough(data.name(), test.size(), train.size());
    return new Cast(train, test);
  }

  /**
   * A sample of each side, shuffled: files often come sorted by class, and a query's position must
   * tell an attacker nothing. The first victims are drawn by their fingerprints, so that they are
   * the same whatever the size of the sample, and reports on several models can show them side by
   * side.
   */
  Cast sampled(int mostAttackers, int mostVictims, RandomGenerator random) {
    List<Example> ranked =
        victims.stream().sorted(Comparator.comparingLong(Example::fingerprint)).toList();
    int fixed = Math.min(Finding.SAMPLES, mostVictims);
    return new Cast(
        shuffled(Partition.sample(attackers, mostAttackers), random).toList(),
        Stream.concat(
                ranked.stream().limit(fixed),
                shuffled(
                    Partition.sample(ranked.subList(fixed, ranked.size()), mostVictims - fixed),
                    random))
            .toList());
  }

  private static Stream<Example> shuffled(List<Example> examples, RandomGenerator random) {
    return Arrays.stream(Trainer.shuffled(examples.size(), random)).mapToObj(examples::get);
  }
}
