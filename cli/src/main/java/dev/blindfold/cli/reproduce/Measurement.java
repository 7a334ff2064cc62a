package dev.blindfold.cli.reproduce;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.blindfold.audit.attack.Effort;
import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.core.Processor;
import dev.blindfold.train.scheme.Objective;
import dev.blindfold.train.scheme.Preset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The content of one file in {@code records/}. A nullable component is absent from the records that
 * earlier releases wrote.
 */
sealed interface Measurement {
  /**
   * A model's training budget, and its scores on the test split with one secret.
   *
   * @param minutes wall-clock training time
   * @param validation accuracies on the validation split, by the names in {@link Objective#logits}
   */
  @JsonIgnoreProperties("test_seconds")
  record Trained(
      Preset preset,
      Trial.Plan plan,
      int examples,
      double minutes,
      int cores,
      @Nullable Processor processor,
      String dataSha256,
      double serverShare,
      @Nullable Map<String, Double> validation,
      int tested,
      double accuracy,
      @Nullable Double balancedAccuracy,
      double top5)
      implements Measurement {
    /** Returns the epochs, and the examples too if they are not the whole training split. */
    String formatBudget() {
      return plan.epochs()
          + (plan.epochs() == 1 ? " epoch" : " epochs")
          + (plan.limit() == Integer.MAX_VALUE ? "" : " of " + examples)
          + (processor == Processor.CUDA ? ", GPU" : ", CPU");
    }

    Optional<Double> getValidationScore(String name) {
      return Optional.ofNullable(validation).map(scores -> scores.get(name));
    }
  }

  /** The wall-clock time to classify the test split, with {@code cores} for client and server. */
  record Timed(double seconds, int cores) implements Measurement {}

  /** A CSPS model's accuracy without its backbone; there is no gain where its reply is smaller. */
  record Controlled(double predictorAlone, @Nullable Double fixedGain) implements Measurement {}

  /** The responses of the CSPS paper's figure 2, by row and column of its table. */
  record Retrieved(double[][] means, double[][] deviations) implements Measurement {}

  /** The accuracy for each of {@link Votes#COUNTS}. */
  record Voted(List<Double> accuracies) implements Measurement {}

  /**
   * An audit's results.
   *
   * @param attacks each attack's scores, by the attack's title and the score's name
   * @param budgets each attack's training budget, by its title
   */
  record Audited(
      Effort effort,
      Map<String, Map<String, Double>> attacks,
      @Nullable Map<String, String> budgets,
      List<AuditResult.Table> tables)
      implements Measurement {
    Optional<Double> getScore(String attack, String score) {
      return Optional.ofNullable(attacks.get(attack)).map(scores -> scores.get(score));
    }

    Optional<String> getBudget(String attack) {
      return Optional.ofNullable(budgets).map(byAttack -> byAttack.get(attack));
    }
  }
}
