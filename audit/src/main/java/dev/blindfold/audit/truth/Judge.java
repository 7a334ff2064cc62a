package dev.blindfold.audit.truth;

import static java.util.Objects.requireNonNull;

import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Labelled;
import dev.blindfold.audit.attack.Learner;
import dev.blindfold.audit.attack.Signal;
import dev.blindfold.audit.result.Finding;
import dev.blindfold.audit.score.ClusterScores;
import dev.blindfold.audit.score.Interval;
import dev.blindfold.audit.score.LabelScores;
import dev.blindfold.audit.score.LinkScores;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Holds the private inputs and their labels, and scores guesses against them. */
public final class Judge {
  private final Knowledge known;
  private final Labelled truth;
  private final Recorder.Recording recording;
  private final int[] keys;
  private final @Nullable ImageJudge images;
  private final @Nullable String attribute;

  /**
   * Judges the attacks on one observer's recording.
   *
   * @param keys each query's private key, for a scheme that has such keys
   * @param sighted a classifier of clean images, if the inputs are known
   */
  public Judge(
      Knowledge known,
      Labelled truth,
      Recorder.Recording recording,
      int[] keys,
      Learner.@Nullable Trained sighted) {
    this(
        known,
        truth,
        recording,
        keys,
        sighted == null
            ? null
            : new ImageJudge(
                truth,
                recording.evidence().queries(),
                known.images().average(),
                sighted,
                known.effort()),
        null);
  }

  private Judge(
      Knowledge known,
      Labelled truth,
      Recorder.Recording recording,
      int[] keys,
      @Nullable ImageJudge images,
      @Nullable String attribute) {
    this.known = known;
    this.truth = truth;
    this.recording = recording;
    this.keys = keys;
    this.images = images;
    this.attribute = attribute;
  }

  /** A judge of the same recording, for whom an attribute takes the place of the labels. */
  public Judge about(String attribute, Labelled attackers, Labelled victims) {
    return new Judge(known.with(attackers), victims, recording, keys, images, attribute);
  }

  public Knowledge known() {
    return known;
  }

  public Recorder.Recording recording() {
    return recording;
  }

  Labelled truth() {
    return truth;
  }

  public Signal images() {
    return truth.images();
  }

  /** Each query's private key, for a scheme that has such keys. */
  public int[] keys() {
    return keys;
  }

  public int[] labels() {
    return truth.labels();
  }

  /** The mean training image, for every input. */
  Signal meanImages() {
    float[] mean = requireNonNull(images).meanImage();
    return new Signal(images().shape(), truth.size(), _ -> mean);
  }

  /** Whether a guess is about what this judge is for. */
  public boolean hears(Guess guess) {
    return attribute == null || guess instanceof Guess.Labels;
  }

  /** An attack's id among the results. */
  public String id(String attack) {
    return attribute == null ? attack : "sensitive-" + attack;
  }

  /** An attack's title among the results. */
  public String title(String attack) {
    return attribute == null ? attack : attack + ", for " + attribute;
  }

  /** Scores any guess but a layout, as one of the attack {@code id}. */
  public Finding score(String id, Guess guess, double seconds) {
    Scored scored =
        switch (guess) {
          case Guess.Labels claim -> labels(claim);
          case Guess.Images claim -> requireNonNull(images).score(claim);
          case Guess.Links claim -> links(claim.scores());
          case Guess.Keys claim -> keys(claim.keys());
          case Guess.Clusters claim -> clusters(claim.groups());
          case Guess.Layout _ -> throw new IllegalArgumentException("a layout has no score");
        };
    boolean shifted = guess instanceof Guess.Images claim && claim.upToShift();
    Finding.Part whole = scored.whole();
    Map<String, Interval> scores = new TreeMap<>(scored.others());
    scores.put(scored.goal().mainScore(), whole.score());
    return new Finding(
        id(id),
        guess.variant(),
        recording.observer(),
        title(guess.name() + (shifted ? " (up to shift and half-turn)" : "")),
        scored.goal(),
        whole.count(),
        guess.budget(),
        seconds,
        scores,
        whole.baseline(),
        scored.pValue(),
        scored.parts(),
        scored.samples(),
        scored.explained());
  }

  private Scored links(double[] scores) {
    boolean[] same = recording.partnerIsSame();
    return new Scored(
        Finding.Goal.LINK,
        scores.length,
        some -> {
          boolean[] chosen = new boolean[some.length];
          IntStream.range(0, some.length).forEach(i -> chosen[i] = same[some[i]]);
          return new Finding.Part(
              some.length, LinkScores.of(chosen, Scored.at(some, scores)).auc(), 0.5);
        },
        Map.of(),
        LinkScores.of(same, scores).pValue());
  }

  private Scored keys(int[] guessed) {
    return new Scored(
        Finding.Goal.KEY,
        keys.length,
        accuracy(keys, guessed),
        Map.of(),
        LabelScores.pValue(keys, guessed));
  }

  private Scored clusters(int[] groups) {
    int[] labels = Arrays.copyOf(labels(), groups.length);
    return new Scored(
        Finding.Goal.CLUSTER,
        groups.length,
        some ->
            new Finding.Part(
                some.length,
                ClusterScores.interval(Scored.at(some, labels), Scored.at(some, groups)),
                0),
        Map.of(),
        ClusterScores.pValue(labels, groups));
  }

  private Scored labels(Guess.Labels guess) {
    int[] labels = Arrays.copyOf(labels(), guess.scores().size());
    int[] plain = Answers.choose(guess.scores(), new double[known.classes()]);
    // Without the priors the same scores find rare classes, which plain accuracy would never show.
    int[] even = Answers.choose(guess.scores(), logPriors());
    Interval balanced = LabelScores.balancedAccuracy(labels, even);
    double chance = LabelScores.chance(labels);
    double least =
        Math.min(LabelScores.pValue(labels, plain), LabelScores.balancedPValue(labels, even));
    return new Scored(
        attribute == null ? Finding.Goal.LABEL : Finding.Goal.SENSITIVE,
        labels.length,
        accuracy(labels, plain),
        Map.of(
            Finding.TOP5,
            LabelScores.top5(labels, i -> guess.scores().row(i)),
            Finding.BALANCED_ACCURACY,
            balanced,
            Finding.BALANCED_ADVANTAGE,
            new Interval(
                balanced.value() - chance, balanced.low() - chance, balanced.high() - chance)),
        Math.min(1, 2 * least));
  }

  private double[] logPriors() {
    int[] counts = new int[known.classes()];
    Arrays.stream(known.examples().labels()).forEach(label -> counts[label]++);
    return Arrays.stream(counts).mapToDouble(count -> Math.log(count + 1.0)).toArray();
  }

  private static Function<int[], Finding.Part> accuracy(int[] truth, int[] guesses) {
    return some -> {
      int[] right = Scored.at(some, truth);
      return new Finding.Part(
          some.length,
          LabelScores.accuracy(right, Scored.at(some, guesses)),
          LabelScores.largerClass(right));
    };
  }
}
