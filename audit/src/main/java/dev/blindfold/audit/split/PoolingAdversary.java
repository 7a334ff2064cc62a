package dev.blindfold.audit.split;

import dev.blindfold.audit.attack.Attack;
import dev.blindfold.audit.attack.Evidence;
import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Learner;
import dev.blindfold.audit.attack.Signal;
import dev.blindfold.audit.attack.View;
import dev.blindfold.client.internal.split.Perturbation;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.bytedeco.pytorch.Tensor;

/** Averages repeated queries, and trains for the weaker noise that is left. */
final class PoolingAdversary implements Attack {
  private static final int QUERIES = Collections.max(Evidence.POOLS);

  @Override
  public String id() {
    return "srgan-pooled";
  }

  @Override
  public String title() {
    return "SRGAN trained for " + QUERIES + " pooled queries, holding client/";
  }

  @Override
  public List<Guess> run(Knowledge known, Evidence victim) {
    Perturbation whole = Perturbation.read(known.model());
    Perturbation left =
        new Perturbation(
            whole.shape(), whole.mean(), whole.sigma() / Math.sqrt(QUERIES), new int[0][]);
    Signal rehearsed = Features.perturbed(Features.clean(known), left);
    UnaryOperator<Tensor> unshuffle =
        whole.orders().length == 0
            ? UnaryOperator.identity()
            : Unshuffler.undoing(
                whole, Features.perturbed(Features.clean(known), whole.unshuffled()));
    Learner.Trained srgan = Srgan.train(known, rehearsed, Srgan.normaliser(rehearsed));
    return List.of(
        new Guess.Images(
            title(),
            srgan.budget(),
            srgan.apply(
                Signal.mean(
                    victim.pool(View.RECEIVED, QUERIES).stream()
                        .map(signal -> signal.map(unshuffle))
                        .toList())),
            false));
  }
}
