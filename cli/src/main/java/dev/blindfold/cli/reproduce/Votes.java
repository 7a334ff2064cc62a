package dev.blindfold.cli.reproduce;

import dev.blindfold.client.Classifier;
import dev.blindfold.client.Prediction;
import dev.blindfold.core.Argmax;
import dev.blindfold.core.Progress;
import dev.blindfold.core.image.Image;
import dev.blindfold.data.Example;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Accuracy against the number of secrets, with each answer serving every count that includes it.
 */
final class Votes {
  static final List<Integer> COUNTS = List.of(1, 2, 4, 6, 8, 10);

  private Votes() {}

  /** For each of {@link #COUNTS}, from a classifier that draws one secret for each input. */
  static List<Double> accuracies(Classifier classifier, List<Example> examples, Progress progress) {
    int[] right = new int[COUNTS.size()];
    for (int done = 0; done < examples.size(); done++) {
      Example example = examples.get(done);
      Image image = classifier.manifest().preprocessing().fit(example.input());
      List<Prediction> answers =
          classifier.classify(Collections.nCopies(Collections.max(COUNTS), image));
      for (int i = 0; i < right.length; i++) {
        right[i] += winner(answers.subList(0, COUNTS.get(i))) == example.label() ? 1 : 0;
      }
      progress.update("Voting", done + 1L, examples.size());
    }
    return Arrays.stream(right).mapToObj(count -> (double) count / examples.size()).toList();
  }

  private static int winner(List<Prediction> answers) {
    List<float[]> rows = answers.stream().map(Prediction::probabilities).toList();
    return Argmax.of(
        rows.getFirst().length, label -> rows.stream().mapToDouble(row -> row[label]).sum());
  }
}
