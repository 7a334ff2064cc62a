package dev.blindfold.cli.measure;

import static java.util.Objects.requireNonNull;

import dev.blindfold.compile.ImportedModel;
import dev.blindfold.core.Argmax;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Progress;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.image.Resize;
import dev.blindfold.data.Dataset;
import dev.blindfold.data.Example;
import dev.blindfold.data.Partition;
import dev.blindfold.device.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An ONNX file says neither how its images were prepared nor which output is which class, and a
 * wrong guess only makes it inaccurate. So the original network is tried with the usual choices on
 * a sample of the labelled data.
 */
public final class Advice {
  /** Every preprocessing is tried on a few images, and the best few on the whole sample. */
  private static final int HEAT = 24;

  private static final int FINALISTS = 3;
  private static final int SAMPLE = 256;

  /** Another choice is clearly better only if it gets at least this share more right. */
  private static final double GAIN = 0.05;

  /** Choices this close to the best are as good. */
  private static final double TIE = 0.02;

  private final ImportedModel model;
  private final List<Example> sample;
  private final int[] truth;
  private final List<ClassOrder> usualOrders;
  private final Map<Resize, List<Image>> fitted = new HashMap<>();
  private final List<String> names;

  /** How one choice did: {@code right} has a bit for each image that it gets right. */
  private record Trial(Preparation preparation, ClassOrder order, BitSet right) {
    int score() {
      return right.cardinality();
    }
  }

  private Advice(ImportedModel model, Dataset data, List<Example> examples) {
    this.model = model;
    this.sample = Partition.sample(examples, SAMPLE);
    this.truth = sample.stream().mapToInt(Example::label).toArray();
    this.names = dataNames(model.classes(), data, examples);
    this.usualOrders = ClassOrder.usual(names);
  }

  /**
   * Stops with the flags to use, if other ones are clearly better than those that were given.
   *
   * @param examples part of {@code data}, with labels in the model's order
   */
  public static void requireBestFlags(
      ImportedModel model, Dataset data, List<Example> examples, Progress progress) {
    new Advice(model, data, examples).check(progress);
  }

  private void check(Progress progress) {
    Preparation given = new Preparation(model.preprocessing(), false);
    int[] all = IntStream.range(0, truth.length).toArray();
    int[] answers = answers(given, all);
    Trial current = trial(given, usualOrders.getFirst(), answers, all);
    if (current.score() > (1 - GAIN) * truth.length) {
      return;
    }
    // What is given comes first, and then the commonest.
    List<Trial> trials = new ArrayList<>(trials(given, answers, all));
    for (Preparation finalist : finalists(given, progress)) {
      trials.addAll(trials(finalist, answers(finalist, all), all));
    }
    Trial best = Collections.max(trials, Comparator.comparingInt(Trial::score));
    if (beats(best, current) && beatsGuessing(best)) {
      // Of those that are about as good, the first in a usual order of classes.
      Trial advised =
          trials.stream()
              .filter(one ->
                  beats(one, current)
                      && beatsGuessing(one)
                      && best.score() - one.score() <= TIE * truth.length)
              .min(Comparator.comparing((Trial one) -> !usualOrders.contains(one.order)))
              .orElseThrow();
      throw new BadInputException(advice(current, advised));
    }
    if (!beatsGuessing(current) && Arrays.stream(truth).distinct().count() > 1) {
      progress.note(
          "The original network gets only "
              + accuracy(current)
              + " of a sample right, little better than guessing, and no usual preprocessing or"
              + " order of classes clearly helps. Check that it was trained for this data");
    }
  }

  private List<Preparation> finalists(Preparation given, Progress progress) {
    // Spread over the sample, which small data leaves sorted by class.
    int[] heat =
        new SplittableRandom(0)
            .ints(0, truth.length)
            .distinct()
            .limit(Math.min(HEAT, truth.length))
            .toArray();
    boolean crops = sample.stream().limit(HEAT).map(Example::image).anyMatch(given::distorts);
    List<Preparation> others = given.alternatives(images(given), crops);
    List<Trial> trials = new ArrayList<>();
    for (Preparation other : others) {
      trials.add(
          Collections.max(
              trials(other, answers(other, heat), heat), Comparator.comparingInt(Trial::score)));
      progress.update("Trying other preprocessing", trials.size(), others.size());
    }
    // So few images cannot part those near the top, so the commonest of them go through.
    Trial top = Collections.max(trials, Comparator.comparingInt(Trial::score));
    return Stream.concat(
            trials.stream().filter(one -> one.score() >= top.score() - 2).limit(FINALISTS),
            Stream.of(top))
        .map(Trial::preparation)
        .distinct()
        .toList();
  }

  /** The same answers under each usual order of classes, and under the one that fits them best. */
  private List<Trial> trials(Preparation preparation, int[] answers, int[] images) {
    List<Trial> trials = new ArrayList<>();
    usualOrders.forEach(order -> trials.add(trial(preparation, order, answers, images)));
    if (names.size() <= ClassOrder.MAX_LISTED) {
      int[] labels = Arrays.stream(images).map(i -> truth[i]).toArray();
      trials.add(
          new Trial(
              preparation,
              ClassOrder.fitted(names.size(), answers, labels, _ -> true),
              ClassOrder.rightWhenFitted(names.size(), answers, labels)));
    }
    return trials;
  }

  private Trial trial(Preparation preparation, ClassOrder order, int[] answers, int[] images) {
    BitSet right = new BitSet();
    for (int i = 0; i < images.length; i++) {
      right.set(i, order.label(answers[i]) == truth[images[i]]);
    }
    return new Trial(preparation, order, right);
  }

  private int[] answers(Preparation preparation, int[] images) {
    List<Image> inputs = images(preparation);
    return Arrays.stream(images)
        .map(i ->
            Argmax.of(
                model.originalProbabilities(preparation.shown(inputs.get(i)), preparation.steps())))
        .toArray();
  }

  private List<Image> images(Preparation preparation) {
    return fitted.computeIfAbsent(
        preparation.steps().resize(),
        _ -> sample.stream().map(example -> preparation.steps().fit(example.input())).toList());
  }

  /** McNemar's test, strict since many choices are tried: eight wins to none just pass. */
  private boolean beats(Trial one, Trial other) {
    BitSet differ = (BitSet) one.right.clone();
    differ.xor(other.right);
    int gain = one.score() - other.score();
    return gain >= GAIN * truth.length && gain > 0 && gain >= 2.8 * Math.sqrt(differ.cardinality());
  }

  /** Whether it gets a quarter of the way from naming the commonest class to being perfect. */
  private boolean beatsGuessing(Trial trial) {
    long commonest =
        Collections.max(
            sample.stream()
                .collect(Collectors.groupingBy(Example::label, Collectors.counting()))
                .values());
    return trial.score() >= commonest + (truth.length - commonest) / 4.0;
  }

  private String advice(Trial current, Trial best) {
    List<String> changes = new ArrayList<>();
    if (!best.preparation.equals(current.preparation)) {
      changes.add(best.preparation.advice(current.preparation));
    }
    if (!best.order.isIdentity()) {
      changes.add(best.order.advice(names));
    }
    return "no model was written: of "
        + truth.length
        + " images the network gets "
        + accuracy(current)
        + " right as it is set up, but "
        + accuracy(best)
        + " with "
        + String.join(", and ", changes)
        + ". Import it that way, or without --data to keep these settings";
  }

  private String accuracy(Trial trial) {
    return Text.percent((double) trial.score() / truth.length);
  }

  /** What the data calls each of the model's classes: only those names match it in any order. */
  private static List<String> dataNames(
      List<String> classes, Dataset data, List<Example> examples) {
    Map<Long, String> byContents = new HashMap<>();
    Stream.of(data.train(), data.validation(), data.test())
        .flatMap(List::stream)
        .forEach(
            example -> byContents.put(example.fingerprint(), data.classes().get(example.label())));
    List<String> names = new ArrayList<>(classes);
    examples.forEach(example ->
        names.set(example.label(), requireNonNull(byContents.get(example.fingerprint()))));
    return Set.copyOf(names).size() == names.size() ? names : classes;
  }
}
