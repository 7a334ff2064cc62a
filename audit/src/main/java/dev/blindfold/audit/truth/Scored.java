package dev.blindfold.audit.truth;

import dev.blindfold.audit.result.Finding;
import dev.blindfold.audit.score.Interval;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A finding without the facts of who made the guess.
 *
 * @param queries which query each of the guess's claims is about
 * @param main the goal's main score, on any of those claims
 */
record Scored(
    Finding.Goal goal,
    int[] queries,
    Function<int[], Finding.Part> main,
    Map<String, Interval> others,
    double pValue,
    List<Finding.Sample> samples,
    double[] explained) {
  /** The fewest claims that a part is scored on. */
  private static final int FEWEST = 2;

  /** For claims about the first {@code count} queries. */
  Scored(
      Finding.Goal goal,
      int count,
      Function<int[], Finding.Part> main,
      Map<String, Interval> others,
      double pValue) {
    this(goal, IntStream.range(0, count).toArray(), main, others, pValue, List.of(), new double[0]);
  }

  Finding.Part whole() {
    return main.apply(claims(_ -> true));
  }

  /** Every third query chooses among the attacks, whichever queries each of them covers. */
  Finding.@Nullable Parts parts() {
    int[] choosing = claims(query -> query % 3 == 0);
    int[] scoring = claims(query -> query % 3 != 0);
    if (Math.min(choosing.length, scoring.length) < FEWEST) {
      return null;
    }
    Finding.Parts parts = new Finding.Parts(main.apply(choosing), main.apply(scoring));
    // A few pairs may all be of one kind, and then have no AUC.
    return Double.isNaN(parts.choosing().lead() + parts.scoring().lead()) ? null : parts;
  }

  private int[] claims(IntPredicate ofQuery) {
    return IntStream.range(0, queries.length).filter(i -> ofQuery.test(queries[i])).toArray();
  }

  static int[] at(int[] positions, int[] values) {
    return Arrays.stream(positions).map(i -> values[i]).toArray();
  }

  static double[] at(int[] positions, double[] values) {
    return Arrays.stream(positions).mapToDouble(i -> values[i]).toArray();
  }
}
