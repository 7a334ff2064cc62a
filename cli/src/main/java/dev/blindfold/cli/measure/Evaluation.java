package dev.blindfold.cli.measure;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.blindfold.client.Classifier;
import dev.blindfold.client.Prediction;
import dev.blindfold.client.Statistics;
import dev.blindfold.core.Input;
import dev.blindfold.core.Progress;
import dev.blindfold.core.Scheme;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.data.Example;
import dev.blindfold.device.Text;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Scores on labelled inputs, and the cost of one input once the code is warm. */
public record Evaluation(
    Scheme scheme,
    int count,
    @JsonUnwrapped Scores scores,
    double clientCpuMs,
    double latencyMs,
    double bytesUp,
    double bytesDown,
    double rounds) {

  /** For a model of classes. */
  public static Evaluation of(
      Classifier classifier,
      List<Example> examples,
      int batch,
      ClientClock clock,
      Progress progress) {
    return of(
        classifier, Scorers.ofClasses(classifier.classes()), examples, batch, clock, progress);
  }

  /** Scores every example, and times the second half of the batches. */
  public static Evaluation of(
      Classifier classifier,
      Scores.Scorer scorer,
      List<Example> examples,
      int batch,
      ClientClock clock,
      Progress progress) {
    Preprocessing preprocessing = classifier.manifest().preprocessing();
    int batches = (examples.size() + batch - 1) / batch;
    List<Prediction> predictions = new ArrayList<>();
    Statistics warm = classifier.statistics();
    long cpu = 0;
    long wall = 0;
    long others = 0;
    // A lone batch runs twice, to be timed warm, unless that would spend twice its pads.
    for (int round = 0;
        round < batches || (round == 1 && classifier.statistics().since(warm).stockPads() == 0);
        round++) {
      int number = round % batches;
      predictions.subList(number * batch, predictions.size()).clear();
      List<Example> part =
          examples.subList(number * batch, Math.min(examples.size(), (number + 1) * batch));
      List<Input> images =
          part.stream().map(example -> preprocessing.checked(example.input())).toList();

      if (number == batches / 2) {
        warm = classifier.statistics();
        cpu = 0;
        wall = 0;
        others = clock.otherNanos();
      }
      cpu -= clock.threadNanos();
      wall -= System.nanoTime();
      predictions.addAll(classifier.classify(images));
      wall += System.nanoTime();
      cpu += clock.threadNanos();

      progress.update("Evaluating", number + 1L, batches);
    }
    cpu += Math.max(0, clock.otherNanos() - others);
    Statistics timed = classifier.statistics().since(warm);
    double inputs = (double) timed.inputs();
    return new Evaluation(
        classifier.manifest().scheme(),
        examples.size(),
        scorer.score(examples, predictions),
        cpu / 1e6 / inputs,
        wall / 1e6 / inputs,
        timed.bytesUp() / inputs,
        timed.bytesDown() / inputs,
        timed.rounds() / inputs);
  }

  /** For a model of classes, as is {@link #top5}. */
  public double accuracy() {
    return ((ClassScores) scores).accuracy();
  }

  public double top5() {
    return ((ClassScores) scores).top5();
  }

  public void print(PrintWriter out) {
    List<List<String>> rows =
        new ArrayList<>(
            List.of(List.of("Scheme", scheme.toString()), List.of("Inputs", Text.count(count))));
    rows.addAll(scores.rows());
    rows.addAll(
        List.of(
            List.of("Client CPU", Text.millis(clientCpuMs) + " each"),
            List.of("Latency", Text.millis(latencyMs) + " each"),
            List.of(
                "Traffic", Text.bytes(bytesUp) + " up and " + Text.bytes(bytesDown) + " down each"),
            List.of("Rounds", String.format(Locale.ROOT, "%.3g each", rounds))));
    Text.table(out, rows);
    out.println();
    scores.printDetails(out);
  }
}
