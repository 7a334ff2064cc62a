package dev.blindfold.core.model;

import java.util.Locale;

/** What a network's last values mean. */
public enum OutputKind {
  /** One score per class, before softmax. */
  LOGITS,
  /** One probability per class, from a softmax or from independent sigmoids. */
  PROBABILITIES,
  /** One value: the second class's score, before the sigmoid. */
  BINARY_LOGIT,
  /** One value: the second class's probability. */
  BINARY_PROBABILITY,
  /** One score per label, before the sigmoid. */
  LABEL_LOGITS,
  /** One probability per label. */
  LABEL_PROBABILITIES,
  /** Quantities, or an embedding. */
  VALUES,
  /** An embedding that the device scales to length 1. */
  UNIT_VECTOR;

  /** A label applies from this probability on. */
  public static final float LABEL_THRESHOLD = 0.5f;

  public ModelTask task() {
    return switch (this) {
      case LOGITS, PROBABILITIES, BINARY_LOGIT, BINARY_PROBABILITY -> ModelTask.CLASSES;
      case LABEL_LOGITS, LABEL_PROBABILITIES -> ModelTask.LABELS;
      case VALUES, UNIT_VECTOR -> ModelTask.VALUES;
    };
  }

  /** One probability per class or label, or else the values. */
  public float[] read(float[] output) {
    return switch (this) {
      case LOGITS -> softmax(output);
      case PROBABILITIES, LABEL_PROBABILITIES, VALUES -> output;
      case BINARY_LOGIT -> softmax(new float[] {0, output[0]});
      case BINARY_PROBABILITY -> new float[] {1 - output[0], output[0]};
      case LABEL_LOGITS -> sigmoids(output);
      case UNIT_VECTOR -> unit(output);
    };
  }

  /** Such as "10 classes, read as logits". */
  public String describe(int count) {
    return count
        + switch (this) {
          case LOGITS, PROBABILITIES, BINARY_LOGIT, BINARY_PROBABILITY ->
              " classes, read as " + name().toLowerCase(Locale.ROOT).replace('_', ' ');
          case LABEL_LOGITS -> " label(s) that can apply at once, read as logits";
          case LABEL_PROBABILITIES -> " label(s) that can apply at once, read as probabilities";
          case VALUES -> count == 1 ? " value" : " values";
          case UNIT_VECTOR -> " values, an embedding of length 1";
        };
  }

  private static float[] sigmoids(float[] logits) {
    float[] shares = new float[logits.length];
    for (int i = 0; i < logits.length; i++) {
      shares[i] = (float) (1 / (1 + Math.exp(-logits[i])));
    }
    return shares;
  }

  private static float[] unit(float[] values) {
    double squares = Double.MIN_NORMAL;
    for (float value : values) {
      squares += (double) value * value;
    }
    double length = Math.sqrt(squares);
    float[] unit = new float[values.length];
    for (int i = 0; i < values.length; i++) {
      unit[i] = (float) (values[i] / length);
    }
    return unit;
  }

  private static float[] softmax(float[] logits) {
    float largest = Float.NEGATIVE_INFINITY;
    for (float logit : logits) {
      largest = Math.max(largest, logit);
    }
    float[] shares = new float[logits.length];
    float total = 0;
    for (int i = 0; i < logits.length; i++) {
      shares[i] = (float) Math.exp(logits[i] - largest);
      total += shares[i];
    }
    for (int i = 0; i < shares.length; i++) {
      shares[i] /= total;
    }
    return shares;
  }
}
