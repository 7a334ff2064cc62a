package dev.blindfold.audit.split;

import dev.blindfold.audit.attack.Attack;
import dev.blindfold.audit.attack.Evidence;
import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Learner;
import dev.blindfold.audit.attack.View;
import java.util.List;
import java.util.function.UnaryOperator;

/** A1 does not know of the defence: it learns from clean features, and meets perturbed ones. */
final class NaiveAdversary implements Attack {
  @Override
  public String id() {
    return "srgan-a1";
  }

  @Override
  public String title() {
    return "SRGAN A1 (clean features, holding client/)";
  }

  @Override
  public List<Guess> run(Knowledge known, Evidence victim) {
    Learner.Trained srgan = Srgan.train(known, Features.clean(known), UnaryOperator.identity());
    return List.of(
        new Guess.Images(
            title(), srgan.budget(), srgan.apply(victim.queries().signal(View.RECEIVED)), false));
  }
}
