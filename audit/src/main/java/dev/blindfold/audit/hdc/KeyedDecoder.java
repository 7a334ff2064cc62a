package dev.blindfold.audit.hdc;

import dev.blindfold.audit.attack.Attack;
import dev.blindfold.audit.attack.Evidence;
import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Learner;
import dev.blindfold.audit.attack.Signal;
import dev.blindfold.audit.attack.View;
import dev.blindfold.train.net.Architectures;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds each query's key, trains a decoder for the commonest, and rebuilds the queries that have
 * it. Every other key would cost as much again and do as well.
 */
final class KeyedDecoder implements Attack {
  @Override
  public String id() {
    return "keyed-decoder";
  }

  @Override
  public String title() {
    return "Decoder trained for one key";
  }

  @Override
  public List<Guess> run(Knowledge known, Evidence victim) {
    Signal received = victim.queries().signal(View.RECEIVED);
    int[] keys = Keys.guess(known, received);
    int key =
        Arrays.stream(keys)
            .distinct()
            .boxed()
            .max(
                Comparator.comparingLong(
                    one -> Arrays.stream(keys).filter(other -> other == one).count()))
            .orElseThrow();
    int[] queries = IntStream.range(0, keys.length).filter(i -> keys[i] == key).toArray();
    Learner.Trained decoder =
        new Learner(known, 400_000)
            .decoder(
                Architectures.perceptron(512, 0, known.preprocessing().shape()),
                Keys.hashed(known, Keys.encoders(known).get(key)));
    return List.of(
        new Guess.Images(
            "",
            title(),
            decoder.budget(),
            decoder.apply(
                new Signal(received.shape(), queries.length, i -> received.row(queries[i]))),
            false,
            queries));
  }
}
