package dev.blindfold.audit.truth;

import dev.blindfold.audit.attack.Effort;
import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.Labelled;
import dev.blindfold.audit.attack.Learner;
import dev.blindfold.audit.attack.Signal;
import dev.blindfold.audit.attack.Traffic;
import dev.blindfold.audit.attack.View;
import dev.blindfold.audit.attack.Words;
import dev.blindfold.audit.result.Finding;
import dev.blindfold.audit.score.ImageScores;
import dev.blindfold.audit.score.Interval;
import dev.blindfold.audit.score.LabelScores;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Scores reconstructions against the private inputs.
 *
 * @param meanImage of the attacker's own inputs
 * @param sighted a classifier of clean images, which says what a reconstruction shows
 */
record ImageJudge(
    Labelled truth, Traffic traffic, float[] meanImage, Learner.Trained sighted, Effort effort) {
  Scored score(Guess.Images guess) {
    int count = guess.pixels().size();
    int[] shape = truth.images().shape();
    Signal images = new Signal(shape, count, i -> truth.images().row(guess.queries()[i]));
    BinaryOperator<float[]> fit =
        (claim, truth) ->
            guess.upToShift() ? ImageScores.aligned(clamped(claim), truth, shape) : clamped(claim);
    BiFunction<float[], Integer, Double> error =
        (claim, i) -> ImageScores.mse(fit.apply(claim, images.row(i)), images.row(i));
    float[][] fitted =
        IntStream.range(0, count)
            .mapToObj(i -> fit.apply(guess.pixels().row(i), images.row(i)))
            .toArray(float[][]::new);
    double[] mse = each(count, i -> ImageScores.mse(fitted[i], images.row(i)));
    double[] blind = each(count, i -> error.apply(meanImage, i));
    double[] psnr = Arrays.stream(mse).map(ImageScores::psnr).toArray();
    // A better constant than the mean image is still blind, so a guess must also fit its own input
    // better than another's.
    double[] overSwapped =
        each(
            count / 2,
            pair ->
                (error.apply(guess.pixels().row(2 * pair), 2 * pair + 1)
                        + error.apply(guess.pixels().row(2 * pair + 1), 2 * pair))
                    - (mse[2 * pair] + mse[2 * pair + 1]));
    double p =
        Math.max(
            ImageScores.pValue(each(count, i -> blind[i] - mse[i])),
            ImageScores.pValue(overSwapped));
    int[] recognised =
        Answers.choose(
            sighted.apply(Signal.of(shape, fitted).first(effort == Effort.FULL ? 2_000 : 1_000)),
            new double[truth.classes().size()]);
    Map<String, Interval> scores =
        new TreeMap<>(
            Map.of(
                Finding.MSE,
                Interval.mean(mse),
                Finding.SSIM,
                Interval.mean(each(count, i -> ImageScores.ssim(fitted[i], images.row(i), shape))),
                Finding.ABOVE_30_DB,
                Interval.share(
                    (double) Arrays.stream(psnr).filter(value -> value > 30).count() / count,
                    count),
                Finding.RECOGNISED,
                LabelScores.accuracy(
                    Arrays.stream(guess.queries(), 0, recognised.length)
                        .map(i -> truth.labels()[i])
                        .toArray(),
                    recognised)));
    double[] blindPsnr = Arrays.stream(blind).map(ImageScores::psnr).toArray();
    return new Scored(
        Finding.Goal.IMAGE,
        guess.queries(),
        some ->
            new Finding.Part(
                some.length,
                Interval.median(Scored.at(some, psnr)),
                Interval.median(Scored.at(some, blindPsnr)).value()),
        scores,
        p,
        samples(fitted, psnr, guess.queries()),
        explained(fitted, images));
  }

  private double[] explained(float[][] fitted, Signal truths) {
    double[] missed = new double[meanImage.length];
    double[] spread = new double[meanImage.length];
    for (int i = 0; i < fitted.length; i++) {
      float[] truth = truths.row(i);
      for (int at = 0; at < truth.length; at++) {
        missed[at] += (double) (fitted[i][at] - truth[at]) * (fitted[i][at] - truth[at]);
        spread[at] += (double) (meanImage[at] - truth[at]) * (meanImage[at] - truth[at]);
      }
    }
    return IntStream.range(0, missed.length)
        .mapToDouble(at -> spread[at] == 0 ? 0 : 1 - missed[at] / spread[at])
        .toArray();
  }

  private List<Finding.Sample> samples(float[][] fitted, double[] psnr, int[] queries) {
    Words received = traffic.views().get(View.RECEIVED);
    if (received == null) {
      return List.of();
    }
    int[] ranked =
        IntStream.range(0, psnr.length)
            .boxed()
            .sorted(Comparator.comparingDouble(i -> -psnr[i]))
            .mapToInt(i -> i)
            .toArray();
    int shown = Math.min(Finding.SAMPLES, Math.max(1, ranked.length / 3));
    int middle = (ranked.length - shown) / 2;
    int[] shape = truth.images().shape();
    List<Finding.Sample> samples = new ArrayList<>();
    for (Finding.Pick pick : Finding.Pick.values()) {
      IntStream picked =
          switch (pick) {
            case BEST -> Arrays.stream(ranked, 0, shown);
            case MEDIAN -> Arrays.stream(ranked, middle, middle + shown);
            case FIXED ->
                IntStream.range(0, queries.length).filter(i -> queries[i] < Finding.SAMPLES);
          };
      picked.forEach(i ->
          samples.add(
              new Finding.Sample(
                  pick,
                  truth.classes().get(truth.labels()[queries[i]]),
                  Pictures.of(truth.images().row(queries[i]), shape),
                  Pictures.stretched(received.signal().row(queries[i]), received.shape()),
                  Pictures.of(fitted[i], shape),
                  psnr[i])));
    }
    return samples;
  }

  private static double[] each(int count, IntToDoubleFunction value) {
    return IntStream.range(0, count).parallel().mapToDouble(value).toArray();
  }

  private static float[] clamped(float[] pixels) {
    float[] clamped = Answers.finite(pixels).clone();
    for (int i = 0; i < clamped.length; i++) {
      clamped[i] = Math.clamp(clamped[i], 0, 1);
    }
    return clamped;
  }
}
