package dev.blindfold.cli.measure;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.blindfold.compile.Agreement;
import dev.blindfold.core.model.ModelTask;
import dev.blindfold.data.Example;
import dev.blindfold.device.Text;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * How close a private model is to the float network that it was imported from.
 *
 * @param agreement the share of images on which both name the same class or labels; null for values
 * @param largestDifference between their probabilities or values, over all images and outputs
 * @param relativeError for values: the root mean square error over their standard deviation
 * @param accuracy null without labelled data or classes, as is {@code originalAccuracy}
 */
public record Comparison(
    int count,
    @Nullable Double agreement,
    double largestDifference,
    @Nullable Double relativeError,
    @Nullable Double accuracy,
    @Nullable Double originalAccuracy,
    @JsonIgnore boolean madeUp) {

  /**
   * From the result on {@code examples}, or on made-up inputs if there are none. An unlabelled one
   * has the label -1.
   */
  public static Comparison of(Agreement agreement, List<Example> examples) {
    List<Agreement.Pair> pairs = agreement.pairs();
    ToIntFunction<Agreement.Pair> truth = pair -> examples.get(pair.input()).label();
    boolean values = agreement.task() == ModelTask.VALUES;
    boolean unscored =
        examples.isEmpty()
            || examples.getFirst().label() < 0
            || agreement.task() != ModelTask.CLASSES;
    return new Comparison(
        pairs.size(),
        values ? null : share(pairs, pair -> pair.answer() == pair.originalAnswer()),
        pairs.stream().mapToDouble(Agreement.Pair::difference).max().orElseThrow(),
        values ? agreement.relativeError() : null,
        unscored ? null : share(pairs, pair -> pair.answer() == truth.applyAsInt(pair)),
        unscored ? null : share(pairs, pair -> pair.originalAnswer() == truth.applyAsInt(pair)),
        examples.isEmpty());
  }

  private static double share(List<Agreement.Pair> pairs, Predicate<Agreement.Pair> test) {
    return (double) pairs.stream().filter(test).count() / pairs.size();
  }

  public void print(PrintWriter out, String inputs) {
    out.printf(
        Locale.ROOT,
        "Against the original, on %s %s: %s%n",
        Text.count(count),
        madeUp ? "made-up " + inputs + " (give --data for real ones)" : inputs,
        agreement == null
            ? String.format(
                Locale.ROOT,
                "values within %.3g, and typically off by %s of their spread",
                largestDifference,
                Text.percent(requireNonNull(relativeError)))
            : String.format(
                Locale.ROOT,
                "the same answer for %s, and probabilities within %.4f",
                Text.percent(agreement),
                largestDifference));
    if (accuracy != null && originalAccuracy != null) {
      out.println(
          "Accuracy: "
              + Text.percent(accuracy)
              + " private, "
              + Text.percent(originalAccuracy)
              + " original");
    }
  }
}
