package dev.blindfold.cli.measure;

import dev.blindfold.client.Prediction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a model's values are from the true ones, over all of its outputs.
 *
 * @param r2 the mean of each output's; null if some true value never varies
 */
record RegressionScores(double mae, double rmse, @Nullable Double r2) implements Scores {
  static RegressionScores of(List<double[]> truth, List<Prediction> answers) {
    List<float[]> values = answers.stream().map(Prediction::values).toList();
    int outputs = values.getFirst().length;
    double absolute = 0;
    double squared = 0;
    double r2 = 0;
    for (int output = 0; output < outputs; output++) {
      int at = output;
      double mean = truth.stream().mapToDouble(one -> one[at]).average().orElseThrow();
      double errors = 0;
      double spread = 0;
      for (int i = 0; i < truth.size(); i++) {
        double error = values.get(i)[output] - truth.get(i)[output];
        absolute += Math.abs(error);
        errors += error * error;
        spread += Math.pow(truth.get(i)[output] - mean, 2);
      }
      squared += errors;
      r2 += (1 - errors / spread) / outputs;
    }
    double count = (double) truth.size() * outputs;
    return new RegressionScores(
        absolute / count, Math.sqrt(squared / count), Double.isFinite(r2) ? r2 : null);
  }

  @Override
  public List<List<String>> rows() {
    return List.of(
        List.of("Mean absolute error", Scores.figure(mae)),
        List.of("Root mean square error", Scores.figure(rmse)),
        List.of("R squared", r2 == null ? "-" : Scores.figure(r2)));
  }
}
