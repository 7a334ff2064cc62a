package dev.blindfold.audit.score;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ScoresTest {
  @Property(tries = 20, seed = "17")
  void alignmentUndoesAnyShiftAndHalfTurn(
      @ForAll @IntRange(max = 4) int rows,
      @ForAll @IntRange(max = 6) int columns,
      @ForAll boolean turned) {
    Random random = new Random(rows);
    float[] truth = new float[70];
    IntStream.range(0, 70).forEach(i -> truth[i] = random.nextFloat());
    float[] moved = truth.clone();
    for (int i = 0; i < 35; i++) {
      moved[turned ? 34 - i : i] = truth[(i / 7 + rows) % 5 * 7 + (i % 7 + columns) % 7];
    }
    assertThat(ImageScores.aligned(moved, truth, new int[] {2, 5, 7})).isEqualTo(truth);
  }

  @Test
  void intervalsCoverTheTruthNineteenTimesInTwenty() {
    Random random = new Random(18);
    int[] covered = new int[3];
    for (int trial = 0; trial < 1000; trial++) {
      double[] sample = random.doubles(200).toArray();
      List<Interval> intervals =
          List.of(
              Interval.mean(sample),
              Interval.median(sample),
              Interval.share(
                  Arrays.stream(sample).filter(value -> value < 0.5).count() / 200.0, 200));
      for (int i = 0; i < 3; i++) {
        covered[i] += intervals.get(i).low() <= 0.5 && 0.5 <= intervals.get(i).high() ? 1 : 0;
      }
    }
    assertThat(Arrays.stream(covered)).allMatch(count -> count >= 925 && count <= 985);
  }

  @Test
  void blindGuessesAreRarelySignificant() {
    Random random = new Random(19);
    int[] alarms = new int[3];
    for (int trial = 0; trial < 1000; trial++) {
      int[] truth = IntStream.generate(() -> random.nextInt(10) == 0 ? 1 : 0).limit(200).toArray();
      int[] guesses = random.ints(200, 0, 2).toArray();
      double[] p = {
        LabelScores.pValue(truth, new int[200]),
        LabelScores.balancedPValue(truth, guesses),
        ClusterScores.pValue(truth, guesses)
      };
      for (int i = 0; i < 3; i++) {
        alarms[i] += p[i] < 0.01 ? 1 : 0;
      }
    }
    assertThat(Arrays.stream(alarms)).allMatch(count -> count <= 15);
  }

  @Test
  void balancedAccuracyShowsALeakThatTheLargerClassHides() {
    int[] truth = IntStream.range(0, 1000).map(i -> i % 10 == 0 ? 1 : 0).toArray();
    int[] guesses = IntStream.range(0, 1000).map(i -> i % 10 <= 2 ? 1 : 0).toArray();
    assertThat(LabelScores.pValue(truth, guesses)).isGreaterThan(0.5);
    assertThat(LabelScores.balancedPValue(truth, guesses)).isLessThan(1e-9);
  }
}
