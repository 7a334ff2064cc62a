package dev.blindfold.audit.truth;

import dev.blindfold.audit.attack.Signal;
import dev.blindfold.core.Argmax;
import dev.blindfold.core.BlindfoldException;
import java.util.stream.IntStream;

/** An attacker's numbers, checked and read as classes. */
final class Answers {
  private Answers() {}

  /** The best class of each row, once each class's handicap is taken from its score. */
  static int[] choose(Signal scores, double[] handicaps) {
    return IntStream.range(0, scores.size())
        .map(i -> {
          float[] row = finite(scores.row(i));
          return Argmax.of(row.length, label -> row[label] - handicaps[label]);
        })
        .toArray();
  }

  /** An attacker that broke down must not pass for one that learned nothing. */
  static float[] finite(float[] values) {
    for (float value : values) {
      if (!Float.isFinite(value)) {
        throw new BlindfoldException("its guess is not a finite number");
      }
    }
    return values;
  }
}
