package dev.blindfold.audit.score;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.NormalDistribution;

/**
 * How well scores tell pairs with the same input from other pairs.
 *
 * @param auc with Hanley and McNeil's interval
 * @param pValue by Mann and Whitney's test
 */
public record LinkScores(Interval auc, double pValue) {
  public static LinkScores of(boolean[] same, double[] scores) {
    double[] yes =
        IntStream.range(0, scores.length)
            .filter(i -> same[i])
            .mapToDouble(i -> scores[i])
            .toArray();
    double[] no =
        IntStream.range(0, scores.length)
            .filter(i -> !same[i])
            .mapToDouble(i -> scores[i])
            .toArray();
    double pairs = (double) yes.length * no.length;
    Arrays.sort(yes);
    Arrays.sort(no);
    double wins = 0;
    for (int i = 0, below = 0, upTo = 0; i < yes.length; i++) {
      while (below < no.length && no[below] < yes[i]) {
        below++;
      }
      while (upTo < no.length && no[upTo] <= yes[i]) {
        upTo++;
      }
      wins += (below + upTo) / 2.0;
    }
    double auc = wins / pairs;
    double variance =
        (auc * (1 - auc)
                + (yes.length - 1) * (auc / (2 - auc) - auc * auc)
                + (no.length - 1) * (2 * auc * auc / (1 + auc) - auc * auc))
            / pairs;
    double z = (auc - 0.5) / Math.sqrt((scores.length + 1) / (12 * pairs));
    return new LinkScores(
        Interval.around(auc, Math.sqrt(Math.max(0, variance))).clipped(0, 1),
        NormalDistribution.of(0, 1).survivalProbability(z));
  }
}
