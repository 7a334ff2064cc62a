package dev.blindfold.cli.measure;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.blindfold.audit.score.Interval;
import dev.blindfold.audit.score.LabelScores;
import dev.blindfold.audit.score.LinkScores;
import dev.blindfold.client.Prediction;
import dev.blindfold.data.Example;
import dev.blindfold.device.Text;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How often a model names the right class.
 *
 * @param accuracyInterval its 95% interval
 * @param auc each class against the rest, averaged; null with only one class to score
 * @param uneven whether one class is at least a quarter larger than another
 */
public record ClassScores(
    double accuracy,
    double[] accuracyInterval,
    double top5,
    double balancedAccuracy,
    @Nullable Double auc,
    Confusion confusion,
    @JsonIgnore boolean uneven)
    implements Scores {

  /** The examples' labels are positions in {@code classes}. */
  public static ClassScores of(
      List<String> classes, List<Example> examples, List<Prediction> predictions) {
    int[] truth = examples.stream().mapToInt(Example::label).toArray();
    int[] answers = predictions.stream().mapToInt(Prediction::index).toArray();
    List<float[]> probabilities = predictions.stream().map(Prediction::probabilities).toList();
    Interval accuracy = LabelScores.accuracy(truth, answers);
    double top5 = LabelScores.top5(truth, probabilities::get).value();
    Map<Integer, Long> sizes = LabelScores.sizes(truth);
    Double auc =
        sizes.size() < 2
            ? null
            : sizes.keySet().stream()
                .mapToDouble(label -> auc(label, truth, probabilities))
                .average()
                .orElseThrow();
    return new ClassScores(
        accuracy.value(),
        new double[] {accuracy.low(), accuracy.high()},
        top5,
        LabelScores.balancedAccuracy(truth, answers).value(),
        auc,
        Confusion.of(classes, truth, answers),
        Collections.max(sizes.values()) >= 1.25 * Collections.min(sizes.values()));
  }

  private static double auc(int label, int[] truth, List<float[]> probabilities) {
    boolean[] members = new boolean[truth.length];
    IntStream.range(0, truth.length).forEach(i -> members[i] = truth[i] == label);
    return LinkScores.of(
            members, probabilities.stream().mapToDouble(shares -> shares[label]).toArray())
        .auc()
        .value();
  }

  @Override
  public List<List<String>> rows() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "Accuracy",
            Text.percent(accuracy)
                + " (95% interval "
                + Text.percent(accuracyInterval[0])
                + " to "
                + Text.percent(accuracyInterval[1])
                + ")"));
    if (uneven && auc != null) {
      rows.add(List.of("Balanced accuracy", Text.percent(balancedAccuracy)));
      rows.add(List.of("AUC", String.format(Locale.ROOT, "%.4f", auc)));
    }
    rows.add(List.of("Top-5", Text.percent(top5)));
    return rows;
  }

  @Override
  public void printDetails(PrintWriter out) {
    confusion.print(out);
    out.println();
  }
}
