package dev.blindfold.audit.attack;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A freshly trained classifier on one view, alone and averaged over repeated queries. */
public record LabelAttack(View view) implements Attack {
  @Override
  public String id() {
    return "classifier-" + view.id();
  }

  @Override
  public String title() {
    return "Classifier on " + view;
  }

  @Override
  public boolean applies(Knowledge known) {
    return known.sees(view);
  }

  @Override
  public boolean learnsAnyLabel() {
    return true;
  }

  @Override
  public List<Guess> run(Knowledge known, Evidence victim) {
    Learner.Trained classifier =
        new Learner(known, 30_000).classifier(known.rehearsal().queries().signal(view));
    List<Guess> guesses =
        new ArrayList<>(
            List.of(
                new Guess.Labels(
                    title(),
                    classifier.budget(),
                    classifier.apply(victim.queries().signal(view)))));
    List<Signal> scores =
        victim.pool(view, Collections.max(Evidence.POOLS)).stream().map(classifier::apply).toList();
    for (int count : victim.pools()) {
      guesses.add(
          new Guess.Labels(
              "pooled-" + count,
              title() + ", " + count + " queries pooled",
              classifier.budget(),
              Signal.mean(scores.subList(0, count))));
    }
    return guesses;
  }
}
