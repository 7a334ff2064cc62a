package dev.blindfold.audit.split;

import dev.blindfold.audit.attack.Attack;
import dev.blindfold.audit.attack.Evidence;
import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Learner;
import dev.blindfold.audit.attack.Signal;
import dev.blindfold.audit.attack.View;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A2 learns from perturbed features as they are, and A3 normalises them first.
 *
 * @param share of the training images that it has
 */
record TrainedAdversary(boolean normalises, double share) implements Attack {
  @Override
  public String id() {
    return (normalises ? "srgan-a3" : "srgan-a2")
        + (share < 1 ? "-" + Math.round(100 * share) + "-percent" : "");
  }

  @Override
  public String title() {
    return (normalises ? "SRGAN A3 (normalised noisy features)" : "SRGAN A2 (noisy features)")
        + (share < 1 ? ", " + Math.round(100 * share) + "% of the data" : "");
  }

  @Override
  public List<Guess> run(Knowledge known, Evidence victim) {
    Signal rehearsed =
        known
            .rehearsal()
            .queries()
            .signal(View.RECEIVED)
            .first((int) Math.max(2, share * known.training().size()));
    Learner.Trained srgan =
        Srgan.train(
            known, rehearsed, normalises ? Srgan.normaliser(rehearsed) : UnaryOperator.identity());
    return List.of(
        new Guess.Images(
            title(), srgan.budget(), srgan.apply(victim.queries().signal(View.RECEIVED)), false));
  }
}
