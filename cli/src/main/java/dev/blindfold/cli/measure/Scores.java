package dev.blindfold.cli.measure;

import dev.blindfold.client.Prediction;
import dev.blindfold.data.Example;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;

/** How good a model's answers are, in the terms of its task. */
public interface Scores {
  /** Scores a model's answers to these examples. */
  @FunctionalInterface
  interface Scorer {
    Scores score(List<Example> examples, List<Prediction> answers);
  }

  /** For people: a name and a figure each. */
  List<List<String>> rows();

  /** Prints whatever does not fit in {@link #rows}. */
  default void printDetails(PrintWriter out) {}

  static String figure(double value) {
    return String.format(Locale.ROOT, "%.4g", value);
  }
}
