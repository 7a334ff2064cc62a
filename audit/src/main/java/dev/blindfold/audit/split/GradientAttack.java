package dev.blindfold.audit.split;

import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Learner;
import dev.blindfold.audit.attack.Signal;
import java.util.List;

/**
 * Section 9.3: labels and images from the gradients that cross a cut while a network is trained.
 */
public final class GradientAttack {
  private GradientAttack() {}

  /** Learns from the gradients of the attacker's first images, and attacks the victim's. */
  public static List<Guess> run(String cut, Knowledge known, Signal rehearsed, Signal victim) {
    Learner.Trained classifier = new Learner(known, 30_000).classifier(rehearsed);
    Learner.Trained srgan = Srgan.train(known, rehearsed, Srgan.normaliser(rehearsed));
    return List.of(
        new Guess.Labels(
            "classifier-" + cut.replace(' ', '-'),
            "Classifier on the gradients at the " + cut,
            classifier.budget(),
            classifier.apply(victim)),
        new Guess.Images(
            "srgan-" + cut.replace(' ', '-'),
            "SRGAN on the gradients at the " + cut,
            srgan.budget(),
            srgan.apply(victim),
            false));
  }
}
