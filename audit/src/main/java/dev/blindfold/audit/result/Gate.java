package dev.blindfold.audit.result;

import dev.blindfold.audit.score.ImageScores;
import dev.blindfold.core.BadInputException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Limits that a model must meet to be released; a null is no limit. Every attack is judged by the
 * upper end of its interval, so too little data fails too.
 *
 * @param maxLabelAdvantage the most that accuracy, plain or balanced, may exceed a blind guess,
 *     from 0 to 1
 * @param maxPsnr the highest median PSNR, in decibels
 * @param maxSensitiveAdvantage as for labels, on a sensitive attribute; without it, the attribute
 *     is held to the limit for labels
 */
public record Gate(
    @Nullable Double maxLabelAdvantage,
    @Nullable Double maxPsnr,
    @Nullable Double maxSensitiveAdvantage) {
  public static final Gate NONE = new Gate(null, null);

  public Gate {
    if (maxLabelAdvantage != null) {
      BadInputException.requireRange("--max-label-advantage", maxLabelAdvantage, 0, 1);
    }
    if (maxPsnr != null) {
      BadInputException.requireRange("--max-psnr", maxPsnr, 0, ImageScores.MAX_PSNR);
    }
    if (maxSensitiveAdvantage != null) {
      BadInputException.requireRange("--max-sensitive-advantage", maxSensitiveAdvantage, 0, 1);
    }
  }

  public Gate(@Nullable Double maxLabelAdvantage, @Nullable Double maxPsnr) {
    this(maxLabelAdvantage, maxPsnr, null);
  }

  /** The limits that could not be judged without inputs, or without a sensitive attribute. */
  public List<String> beyondJudging(boolean hasInputs, boolean hasSensitive) {
    List<String> reasons = new ArrayList<>();
    if (maxPsnr != null && !hasInputs) {
      reasons.add("--max-psnr needs the inputs, and the recording has no array inputs");
    }
    if (maxSensitiveAdvantage != null && !hasSensitive) {
      reasons.add("--max-sensitive-advantage needs an attribute; name one with --sensitive");
    }
    return reasons;
  }

  /** Why {@code result} fails; empty if it passes. */
  public List<String> failures(AuditResult result) {
    if (equals(NONE)) {
      return List.of();
    }
    List<String> failures = new ArrayList<>(result.doubts());
    if (result.omitsAttacksAsBrief()) {
      failures.add("a gate needs every attack, and effort brief omits most of them");
    }
    failures.addAll(beyondJudging(result.hasInputs(), result.sensitive() != null));
    if (maxLabelAdvantage != null) {
      judge(
          result.attacks(Finding.Goal.LABEL),
          Gate::advantage,
          maxLabelAdvantage,
          "a label advantage",
          failures);
    }
    Double sensitive = maxSensitiveAdvantage != null ? maxSensitiveAdvantage : maxLabelAdvantage;
    if (sensitive != null) {
      judge(
          result.attacks(Finding.Goal.SENSITIVE),
          Gate::advantage,
          sensitive,
          "an advantage",
          failures);
    }
    if (maxPsnr != null) {
      judge(
          result.attacks(Finding.Goal.IMAGE),
          attack -> attack.mainScore().high(),
          maxPsnr,
          "a PSNR",
          failures);
    }
    return failures;
  }

  private static double advantage(Finding attack) {
    return Math.max(
        attack.mainScore().high() - attack.baseline(),
        attack.score(Finding.BALANCED_ADVANTAGE).high());
  }

  private static void judge(
      List<Finding> attacks,
      ToDoubleFunction<Finding> upperEnd,
      double limit,
      String what,
      List<String> failures) {
    attacks.stream()
        .max(Comparator.comparingDouble(upperEnd))
        .filter(worst -> upperEnd.applyAsDouble(worst) > limit)
        .ifPresent(worst ->
            failures.add(
                String.format(
                    Locale.ROOT,
                    "%s may reach %s of %.3f, above the limit of %s",
                    worst.heading(),
                    what,
                    upperEnd.applyAsDouble(worst),
                    limit)));
  }
}
