package dev.blindfold.audit.report.page;

import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.audit.result.Finding;
import dev.blindfold.audit.score.Interval;
import java.util.List;
import java.util.function.Function;

/** One titled score of a model or of an attack. */
record Measure<T>(String title, Function<T, Cells.Score> score) {

  private static final Cells.Score NONE = Cells.plain("");

  private static final List<Measure<AuditResult>> OF_MODELS =
      List.of(
          new Measure<>("Verdict", result -> Cells.plain(Cells.outcome(result))),
          new Measure<>("Labels read", result -> strongest(result, Finding.Goal.LABEL)),
          new Measure<>(
              "Sensitive attribute read",
              result ->
                  result.sensitive() == null ? NONE : strongest(result, Finding.Goal.SENSITIVE)),
          new Measure<>(
              "Inputs rebuilt, as median PSNR", result -> strongest(result, Finding.Goal.IMAGE)),
          new Measure<>(
              "Repeats recognised, as AUC", result -> strongest(result, Finding.Goal.LINK)),
          new Measure<>(
              "Attacks that succeed",
              result ->
                  Cells.plain(
                      result.attacks().stream().filter(result::succeeds).count()
                          + " of "
                          + result.attacks().size())),
          ofUtility(
              "The model's accuracy",
              utility -> utility.accuracy() == null ? NONE : Cells.percent(utility.accuracy())),
          ofUtility(
              "The device's network alone",
              utility -> utility.deviceAlone() == null ? NONE : Cells.main(utility.deviceAlone())));

  /** The rows that sum these audits up. */
  static List<Measure<AuditResult>> summing(List<AuditResult> results) {
    return OF_MODELS.stream()
        .filter(row -> !results.stream().map(row.score).allMatch(NONE::equals))
        .toList();
  }

  /** The columns for the attacks on one goal. */
  static List<Measure<Finding>> of(Finding.Goal goal) {
    return switch (goal) {
      case LABEL, SENSITIVE ->
          List.of(main("Accuracy"), named("Balanced", Finding.BALANCED_ACCURACY, Cells::percent));
      case IMAGE ->
          List.of(
              main("Median PSNR"),
              new Measure<>("Blind", Cells::baseline),
              named("SSIM", Finding.SSIM, Cells::number),
              named("MSE", Finding.MSE, Cells::number),
              named("Above 30 dB", Finding.ABOVE_30_DB, Cells::percent),
              named("Recognised", Finding.RECOGNISED, Cells::percent));
      case KEY -> List.of(main("Accuracy"));
      case LINK -> List.of(main("AUC"));
      case CLUSTER -> List.of(main("Adjusted Rand index"));
    };
  }

  private static Measure<Finding> main(String title) {
    return new Measure<>(title, Cells::main);
  }

  private static Measure<Finding> named(
      String title, String name, Function<Interval, Cells.Score> unit) {
    return new Measure<>(title, attack -> unit.apply(attack.score(name)));
  }

  private static Measure<AuditResult> ofUtility(
      String title, Function<AuditResult.Utility, Cells.Score> score) {
    return new Measure<>(
        title, result -> result.utility() == null ? NONE : score.apply(result.utility()));
  }

  /** A score that does not beat the blind one is luck, so it does not stand first. */
  private static Cells.Score strongest(AuditResult result, Finding.Goal goal) {
    return result
        .strongest(goal)
        .map(attack -> {
          String score = Cells.main(attack).value();
          String blind = "blind: " + Cells.baseline(attack).value();
          return result.leaks(goal)
              ? new Cells.Score(score, blind)
              : new Cells.Score("No", score + "; " + blind);
        })
        .orElse(Cells.plain("Not tried"));
  }
}
