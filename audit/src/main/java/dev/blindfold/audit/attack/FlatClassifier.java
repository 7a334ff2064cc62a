package dev.blindfold.audit.attack;

import java.util.List;

/** A classifier that takes no notice of where a number lies, for images that were scrambled. */
public final class FlatClassifier implements Attack {
  @Override
  public String id() {
    return "classifier-flat";
  }

  @Override
  public String title() {
    return "Classifier that ignores the layout";
  }

  @Override
  public boolean applies(Knowledge known) {
    return known.rehearsal().queries().signal(View.RECEIVED).isSpatial();
  }

  @Override
  public boolean learnsAnyLabel() {
    return true;
  }

  @Override
  public List<Guess> run(Knowledge known, Evidence victim) {
    Learner.Trained classifier =
        new Learner(known, 30_000)
            .classifier(known.rehearsal().queries().signal(View.RECEIVED).flat());
    return List.of(
        new Guess.Labels(
            title(),
            classifier.budget(),
            classifier.apply(victim.queries().signal(View.RECEIVED).flat())));
  }
}
