package dev.blindfold.audit.truth;

import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Learner;
import dev.blindfold.audit.attack.Need;
import dev.blindfold.audit.attack.Signal;
import dev.blindfold.audit.attack.UnitRange;
import dev.blindfold.audit.result.Finding;
import dev.blindfold.audit.score.LabelScores;
import dev.blindfold.client.Classifier;
import dev.blindfold.client.Prediction;
import dev.blindfold.core.Argmax;
import dev.blindfold.core.Input;
import dev.blindfold.train.net.Torch;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The results that attacks are read against. Unlike an attack, a control may use the truth. */
public final class Controls {
  private static final int EXAMPLES = 60_000;

  private Controls() {}

  /** A classifier of the images themselves. */
  public static Learner.Trained sighted(Knowledge known) {
    return learner(known).classifier(known.images());
  }

  /** Trains within a control's budget. */
  public static Learner learner(Knowledge known) {
    return new Learner(known, EXAMPLES);
  }

  /** The user's own classifier of clean images. */
  public static Learner.Trained sighted(Classifier reference, UnitRange range) {
    return new Learner.Trained(
        pixels -> {
          int count = (int) pixels.size(0);
          List<Input> images =
              IntStream.range(0, count)
                  .mapToObj(i -> range.input(Torch.floats(pixels.select(0, i))))
                  .toList();
          float[][] probabilities =
              reference.classify(images).stream()
                  .map(Prediction::probabilities)
                  .toArray(float[][]::new);
          return Torch.tensor(new int[] {count, reference.classes().size()}, probabilities)
              .clamp_min(Torch.scalar(1e-30))
              .log();
        },
        "a model trained apart, on " + reference.manifest().provenance().source());
  }

  public static List<Finding> sighted(Judge judge, Learner.Trained classifier) {
    return List.of(
        judge.score(
            "sighted",
            new Guess.Labels(
                "Sees the input", classifier.budget(), classifier.apply(judge.images())),
            0),
        judge.score(
            "sighted", new Guess.Images("Sees the input", "none", judge.images(), false), 0));
  }

  /** Where the inputs are not known: a classifier on traffic that is the label itself. */
  public static Finding toldTheLabel(Judge judge) {
    return fromLabel("sighted", "Sees the label", judge, judge);
  }

  /** How much of an attribute follows from the label alone. */
  public static Finding fromLabel(Judge ofLabels, Judge ofAttribute) {
    return fromLabel("from-label", "Sees only the label", ofLabels, ofAttribute);
  }

  private static Finding fromLabel(String id, String name, Judge ofLabels, Judge target) {
    Learner.Trained classifier =
        new Learner(target.known(), 15_000).classifier(ofLabels.known().examples().oneHot());
    return target.score(
        id,
        new Guess.Labels(name, classifier.budget(), classifier.apply(ofLabels.truth().oneHot())),
        0);
  }

  /** On labels, and then on images if the inputs are known. */
  public static List<Finding> blind(Judge judge) {
    if (!judge.known().has(Need.INPUTS)) {
      return List.of(blindOnLabels(judge));
    }
    return List.of(
        blindOnLabels(judge),
        judge.score(
            "blind",
            new Guess.Images(
                "Sees nothing: draws the mean image", "none", judge.meanImages(), false),
            0));
  }

  public static Finding blindOnLabels(Judge judge) {
    return judge.score(
        "blind", largerClass(judge, "Sees nothing: names the larger class", "none"), 0);
  }

  /** The best guess that takes no account of the input. */
  public static Guess.Labels largerClass(Judge judge, String name, String budget) {
    Map<Integer, Long> sizes = LabelScores.sizes(judge.labels());
    int[] answers = new int[judge.labels().length];
    Arrays.fill(
        answers, Argmax.of(judge.known().classes(), label -> sizes.getOrDefault(label, 0L)));
    return certain(name, budget, answers, judge.known().classes());
  }

  /** The model's own answers, as a guess. */
  public static Guess.Labels modelAnswers(Judge judge, String name, String budget) {
    return certain(name, budget, judge.recording().answers(), judge.known().classes());
  }

  private static Guess.Labels certain(String name, String budget, int[] answers, int classes) {
    return new Guess.Labels(
        name,
        budget,
        new Signal(
            new int[] {classes},
            answers.length,
            i -> {
              float[] scores = new float[classes];
              scores[answers[i]] = 1e6f;
              return scores;
            }));
  }
}
