package dev.blindfold.cli.measure;

import dev.blindfold.client.Prediction;
import dev.blindfold.core.Argmax;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.model.OutputKind;
import dev.blindfold.data.Example;
import dev.blindfold.device.Text;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Whether an embedding keeps classes together.
 *
 * @param nearestNeighbourAccuracy the share of inputs whose nearest other, by cosine, has their
 *     class
 */
record EmbeddingScores(double nearestNeighbourAccuracy) implements Scores {
  /** Every input is a neighbour, but only so many, evenly spaced, look for theirs. */
  private static final int MAX_QUERIES = 1_000;

  static EmbeddingScores of(List<Example> examples, List<Prediction> answers) {
    if (examples.size() < 2) {
      throw new BadInputException(
          "an embedding is scored by its neighbours, so on at least 2 inputs");
    }
    List<float[]> points =
        answers.stream().map(Prediction::values).map(OutputKind.UNIT_VECTOR::read).toList();
    int queries = Math.min(MAX_QUERIES, points.size());
    long right =
        IntStream.range(0, queries)
            .parallel()
            .map(query -> (int) ((long) query * points.size() / queries))
            .filter(i -> examples.get(nearest(points, i)).label() == examples.get(i).label())
            .count();
    return new EmbeddingScores((double) right / queries);
  }

  private static int nearest(List<float[]> points, int to) {
    return Argmax.of(
        points.size(), other -> other == to ? -2 : dot(points.get(to), points.get(other)));
  }

  private static double dot(float[] a, float[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += (double) a[i] * b[i];
    }
    return sum;
  }

  @Override
  public List<List<String>> rows() {
    return List.of(
        List.of("Nearest neighbour has the class", Text.percent(nearestNeighbourAccuracy)));
  }
}
