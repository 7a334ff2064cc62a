package dev.blindfold.audit.attack;

import dev.blindfold.train.net.Architectures;
import java.util.List;

/** A classifier on nothing but how long the device takes before each round. */
public final class TimingAttack implements Attack {
  @Override
  public String id() {
    return "timing";
  }

  @Override
  public String title() {
    return "Classifier on the gaps between rounds";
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
    Learner.Trained classifier =
        new Learner(known, 15_000)
            .classifier(Architectures.perceptron(32, 0, known.classes()), known.rehearsal().gaps());
    return List.of(new Guess.Labels(title(), classifier.budget(), classifier.apply(victim.gaps())));
  }
}
