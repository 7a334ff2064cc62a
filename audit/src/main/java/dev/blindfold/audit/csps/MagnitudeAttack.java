package dev.blindfold.audit.csps;

import dev.blindfold.audit.attack.Attack;
import dev.blindfold.audit.attack.Evidence;
import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.ImageShift;
import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Learner;
import dev.blindfold.audit.attack.Signal;
import dev.blindfold.audit.attack.View;
import dev.blindfold.train.net.Architectures;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/** Reads the label and rebuilds the image from the Fourier magnitudes. */
final class MagnitudeAttack implements Attack {
  private static final int HIDDEN = 512;

  @Override
  public String id() {
    return "fourier-magnitudes";
  }

  @Override
  public String title() {
    return "Fourier magnitudes and phase retrieval";
  }

  @Override
  public boolean learnsAnyLabel() {
    return true;
  }

  @Override
  public List<Guess> run(Knowledge known, Evidence victim) {
    Signal rehearsed = Magnitudes.ofTraining(known);
    Signal received = victim.queries().signal(View.RECEIVED);
    Signal magnitudes = Magnitudes.of(received);
    Learner.Trained classifier =
        new Learner(known, 600_000)
            .classifier(Architectures.perceptron(HIDDEN, 0.3, known.classes()), rehearsed);
    Learner.Trained decoder =
        new Learner(known, 240_000)
            .decoder(Architectures.perceptron(HIDDEN, 0, received.shape()), rehearsed);
    Learner.Trained reader = new Learner(known, 120_000).classifier(displaced(known.images()));
    Signal scores = classifier.apply(magnitudes);
    Signal sketches = decoder.apply(magnitudes);
    PhaseRetrieval retrieval = new PhaseRetrieval(known, received, sketches);
    long iterations = retrieval.run();
    return List.of(
        new Guess.Labels(
            "classifier", "Classifier on Fourier magnitudes", classifier.budget(), scores),
        new Guess.Labels(
            "classifiers-with-retrieval",
            "Classifiers on magnitudes and retrieved images",
            "that classifier, phase retrieval, and " + reader.budget(),
            Signal.mean(List.of(scores, reader.apply(retrieval.best())))),
        new Guess.Images(
            "decoder", "Decoder on Fourier magnitudes", decoder.budget(), sketches, false),
        new Guess.Images(
            "phase-retrieval",
            "Phase retrieval",
            String.format(
                Locale.ROOT, "that decoder, then up to %,d iterations an image", iterations),
            retrieval.best(),
            true));
  }

  /** Images as retrieval returns them: turned by half or not, and a few pixels out of place. */
  private static Signal displaced(Signal images) {
    SplittableRandom random = new SplittableRandom(0);
    int[] shape = images.shape();
    return new Signal(
        shape,
        images.size(),
        i ->
            ImageShift.of(
                images.row(i),
                shape,
                channel ->
                    new ImageShift(
                        (int) Math.round(random.nextGaussian() * shape[1] / 20),
                        (int) Math.round(random.nextGaussian() * shape[2] / 20),
                        random.nextBoolean())));
  }
}
