package dev.blindfold.audit.attack;

import java.util.List;

/** Subtracts a query of a known input from the victim's, which cancels any mask that they share. */
public final class SubtractionAttack implements Attack {
  @Override
  public String id() {
    return "subtraction";
  }

  @Override
  public String title() {
    return "Subtracting one query from another";
  }

  @Override
  public List<Need> needs() {
    return List.of(Need.CHOSEN_QUERIES);
  }

  @Override
  public boolean learnsAnyLabel() {
    return true;
  }

  @Override
  public List<Guess> run(Knowledge known, Evidence victim) {
    Signal rehearsed = difference(known.rehearsal());
    Learner.Trained classifier = new Learner(known, 15_000).classifier(rehearsed);
    Learner.Trained decoder = Ridge.fit(rehearsed, known.images());
    return List.of(
        new Guess.Labels(
            "classifier",
            title() + ", then a classifier",
            classifier.budget(),
            classifier.apply(difference(victim))),
        new Guess.Images(
            "decoder",
            title() + ", then a linear decoder",
            decoder.budget(),
            decoder.apply(difference(victim)),
            false));
  }

  private static Signal difference(Evidence evidence) {
    return evidence.queries().words(View.RECEIVED).minus(evidence.blanks().words(View.RECEIVED));
  }
}
