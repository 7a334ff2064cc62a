package dev.blindfold.compile;

import dev.blindfold.core.Argmax;
import dev.blindfold.core.model.ModelTask;
import dev.blindfold.core.model.OutputKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A private model's answers beside its original's. Rounding may turn a near-tie and move a
 * probability a little; more than that is a disagreement.
 */
public final class Agreement {
  /** A lead is clear at this share of the scores' usual range, or at a factor of e. */
  private static final double CLEAR_LEAD = 0.1;

  /** The share of inputs, of which a large data set has some, that may lose a clear lead. */
  private static final double STRAY_INPUTS = 0.002;

  /** How far probabilities may move on average, and then in all, so that one input may stray. */
  private static final double MEAN_DIFFERENCE = 0.03;

  private static final double STRAY_DIFFERENCE = 0.2;

  /** The error of values, as a share of their standard deviation. */
  private static final double VALUE_ERROR = 0.05;

  /**
   * One input's result. Of several labels, the one that agrees least counts, as a choice between
   * absent (0) and present (1). Values have only a difference.
   *
   * @param input its position among those that were given
   * @param difference the largest between the two models' probabilities or values
   * @param lead the logarithm of how much likelier the original finds its answer than the other
   * @param range the same, of its answer and of the least likely class
   */
  public record Pair(
      int input, int answer, int originalAnswer, double difference, double lead, double range) {
    private static Pair ofClasses(int input, float[] actual, float[] original) {
      int answer = Argmax.of(actual);
      int best = Argmax.of(original);
      double range = 0;
      for (int c = 0; c < original.length; c++) {
        range = Math.max(range, logRatio(original[best], original[c]));
      }
      return new Pair(
          input,
          answer,
          best,
          difference(actual, original),
          logRatio(original[best], original[answer]),
          range);
    }

    private static Pair ofLabels(int input, float[] actual, float[] original) {
      List<Pair> labels =
          IntStream.range(0, original.length)
              .mapToObj(i ->
                  ofClasses(
                      input,
                      new float[] {1 - actual[i], actual[i]},
                      new float[] {1 - original[i], original[i]}))
              .toList();
      Pair worst = Collections.max(labels, Comparator.comparingDouble(Pair::lead));
      return new Pair(
          input,
          worst.answer,
          worst.originalAnswer,
          difference(actual, original),
          worst.lead,
          labels.stream().mapToDouble(Pair::range).max().orElseThrow());
    }

    private static double difference(float[] actual, float[] original) {
      return IntStream.range(0, original.length)
          .mapToDouble(i -> Math.abs(original[i] - actual[i]))
          .max()
          .orElseThrow();
    }

    private static double logRatio(float a, float b) {
      return Math.log(Math.max(a, 1e-9) / Math.max(b, 1e-9));
    }
  }

  private final ModelTask task;
  private final List<Pair> pairs = new ArrayList<>();
  private final ValueErrors errors;

  Agreement(OutputKind kind) {
    this.task = kind.task();
    this.errors = new ValueErrors(kind == OutputKind.UNIT_VECTOR);
  }

  /** Adds both models' probabilities, or their values, for one input. */
  void add(int input, float[] actual, float[] original) {
    pairs.add(
        switch (task) {
          case CLASSES -> Pair.ofClasses(input, actual, original);
          case LABELS -> Pair.ofLabels(input, actual, original);
          case VALUES -> {
            errors.add(actual, original);
            yield new Pair(input, 0, 0, Pair.difference(actual, original), 0, 0);
          }
        });
  }

  public ModelTask task() {
    return task;
  }

  /** One for each input for which the original has an answer. */
  public List<Pair> pairs() {
    return Collections.unmodifiableList(pairs);
  }

  /** For values: the root mean square error, as a share of their standard deviation. */
  public double relativeError() {
    return errors.relative();
  }

  /** How the two disagree, as a clause, if they do. */
  Optional<String> fault() {
    if (task != ModelTask.VALUES) {
      return fault(pairs);
    }
    return relativeError() <= VALUE_ERROR
        ? Optional.empty()
        : Optional.of(
            String.format(
                Locale.ROOT,
                "its values are off by %.0f%% of their spread",
                100 * relativeError()));
  }

  static Optional<String> fault(List<Pair> pairs) {
    double range = pairs.stream().mapToDouble(Pair::range).average().orElse(0);
    // The floor is float rounding, which is all that parts the scores of some untrained networks.
    double clear = Math.clamp(CLEAR_LEAD * range, 1e-4, 1);
    long turned = pairs.stream().filter(pair -> pair.lead > clear).count();
    if (turned > STRAY_INPUTS * pairs.size()) {
      return Optional.of(
          "it gives another answer for "
              + turned
              + " of "
              + pairs.size()
              + " inputs that were no near-ties");
    }
    double moved = pairs.stream().mapToDouble(Pair::difference).sum();
    return moved > MEAN_DIFFERENCE * pairs.size() + STRAY_DIFFERENCE
        ? Optional.of(
            String.format(
                Locale.ROOT, "its probabilities differ by %.2f on average", moved / pairs.size()))
        : Optional.empty();
  }
}
