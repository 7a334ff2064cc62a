package dev.blindfold.cli.measure;

import dev.blindfold.client.Prediction;
import dev.blindfold.core.model.OutputKind;
import dev.blindfold.device.Text;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How well a model finds the labels that apply.
 *
 * @param exactMatch the share of inputs with every label right
 * @param precision over all inputs and labels, as are {@code recall} and {@code f1}; null of
 *     nothing
 */
record MultiLabelScores(
    double exactMatch, @Nullable Double precision, @Nullable Double recall, @Nullable Double f1)
    implements Scores {

  static MultiLabelScores of(List<BitSet> truth, List<Prediction> answers) {
    long exact = 0;
    long wanted = 0;
    long given = 0;
    long found = 0;
    for (int i = 0; i < truth.size(); i++) {
      float[] probabilities = answers.get(i).probabilities();
      BitSet labels = new BitSet();
      for (int label = 0; label < probabilities.length; label++) {
        labels.set(label, probabilities[label] >= OutputKind.LABEL_THRESHOLD);
      }
      exact += labels.equals(truth.get(i)) ? 1 : 0;
      wanted += truth.get(i).cardinality();
      given += labels.cardinality();
      labels.and(truth.get(i));
      found += labels.cardinality();
    }
    return new MultiLabelScores(
        (double) exact / truth.size(),
        share(found, given),
        share(found, wanted),
        share(2 * found, given + wanted));
  }

  private static @Nullable Double share(long part, long whole) {
    return whole == 0 ? null : (double) part / whole;
  }

  @Override
  public List<List<String>> rows() {
    return List.of(
        row("Every label right", exactMatch),
        row("Precision", precision),
        row("Recall", recall),
        row("F1", f1));
  }

  private static List<String> row(String name, @Nullable Double share) {
    return List.of(name, share == null ? "-" : Text.percent(share));
  }
}
