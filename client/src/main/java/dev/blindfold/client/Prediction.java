package dev.blindfold.client;

import dev.blindfold.core.Argmax;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.model.ModelTask;
import dev.blindfold.core.model.OutputKind;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * A model's answer for one input: a class, several labels or values, as {@link #task} says. Asking
 * for what the task does not give throws {@link IllegalStateException}.
 */
public final class Prediction {
  private final List<String> classes;
  private final OutputKind kind;
  private final float[] output;

  /** Probabilities, or the values. */
  private final float[] numbers;

  Prediction(List<String> classes, OutputKind kind, float[] output) {
    this.classes = classes;
    this.kind = kind;
    this.output = output;
    this.numbers = kind.read(output);
    BadInputException.requireSound(
        numbers.length == classes.size(), "its classes do not fit its output");
    for (float number : numbers) {
      if (!Float.isFinite(number)) {
        throw new BlindfoldException(
            "the model's output is not a finite number, so there is no answer");
      }
    }
  }

  public ModelTask task() {
    return kind.task();
  }

  /** The likeliest class. */
  public String label() {
    return classes.get(index());
  }

  /** The position of {@link #label} in {@link Classifier#classes}. */
  public int index() {
    if (task() != ModelTask.CLASSES) {
      throw lacking("a class");
    }
    return Argmax.of(numbers);
  }

  /** The probability of {@link #label}, from 0 to 1. */
  public double confidence() {
    return numbers[index()];
  }

  /** Each class's or label's probability, in the order of {@link Classifier#classes}. */
  public float[] probabilities() {
    if (task() == ModelTask.VALUES) {
      throw lacking("probabilities");
    }
    return numbers.clone();
  }

  /**
   * Every label with a probability of at least a half, in their order; of classes, the likeliest.
   */
  public List<String> labels() {
    return switch (task()) {
      case CLASSES -> List.of(label());
      case LABELS ->
          IntStream.range(0, numbers.length)
              .filter(i -> numbers[i] >= OutputKind.LABEL_THRESHOLD)
              .mapToObj(classes::get)
              .toList();
      case VALUES -> throw lacking("labels");
    };
  }

  /** The network's own output: quantities or an embedding, or else its logits or probabilities. */
  public float[] values() {
    return (task() == ModelTask.VALUES ? numbers : output).clone();
  }

  private IllegalStateException lacking(String wanted) {
    return new IllegalStateException(
        "this model gives " + task() + ", and not " + wanted + "; call " + task() + "()");
  }

  /** A class, its position in {@link Classifier#classes}, and its probability. */
  public record Candidate(String label, int index, double confidence) {}

  /** The {@code count} likeliest classes, or all if there are fewer, the likeliest first. */
  public List<Candidate> top(int count) {
    BadInputException.requireRange("the number of classes", count, 1, Integer.MAX_VALUE);
    float[] shares = probabilities();
    return IntStream.range(0, shares.length)
        .mapToObj(i -> new Candidate(classes.get(i), i, shares[i]))
        .sorted(Comparator.comparingDouble(Candidate::confidence).reversed())
        .limit(count)
        .toList();
  }

  @Override
  public String toString() {
    return switch (task()) {
      case CLASSES -> String.format(Locale.ROOT, "%s (%.1f%%)", label(), 100 * confidence());
      case LABELS -> labels().toString();
      case VALUES -> Arrays.toString(numbers);
    };
  }
}
