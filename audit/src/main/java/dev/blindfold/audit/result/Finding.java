package dev.blindfold.audit.result;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.blindfold.audit.score.Interval;
import dev.blindfold.core.image.Image;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How one guess scored.
 *
 * @param id the attack's, which never changes
 * @param variant which of the attack's guesses this is; empty for its plain one
 * @param observer whose view was attacked
 * @param attack the guess's title
 * @param count the private inputs, or pairs of them, that it was scored on
 * @param scores by the names in this class
 * @param baseline what an attacker who sees nothing gets on the same inputs, in the goal's main
 *     score
 * @param pValue the chance of doing this well without the traffic, before correction
 * @param parts its main score on two parts of those inputs; null if they are too few
 * @param samples some of its reconstructions
 * @param explained the share of each input element's variance that the reconstructions explain
 */
public record Finding(
    String id,
    String variant,
    String observer,
    String attack,
    Goal goal,
    int count,
    String budget,
    double seconds,
    Map<String, Interval> scores,
    double baseline,
    double pValue,
    @JsonIgnore @Nullable Parts parts,
    @JsonIgnore List<Sample> samples,
    @JsonIgnore double[] explained) {
  /** The observer of a scheme that has only one. */
  public static final String SERVER = "the server";

  /** The most samples of one {@link Pick}. */
  public static final int SAMPLES = 6;

  public static final String ACCURACY = "accuracy";
  public static final String TOP5 = "top5";
  public static final String BALANCED_ACCURACY = "balanced_accuracy";
  public static final String BALANCED_ADVANTAGE = "balanced_advantage";
  public static final String PSNR = "psnr_db";
  public static final String SSIM = "ssim";
  public static final String MSE = "mse";
  public static final String ABOVE_30_DB = "above_30_db";
  public static final String RECOGNISED = "recognised";
  public static final String AUC = "auc";
  public static final String ARI = "adjusted_rand_index";

  /** What an attacker is after. */
  public enum Goal {
    LABEL(ACCURACY),
    SENSITIVE(ACCURACY),
    IMAGE(PSNR),
    KEY(ACCURACY),
    LINK(AUC),
    CLUSTER(ARI);

    private final String mainScore;

    Goal(String mainScore) {
      this.mainScore = mainScore;
    }

    /** The name of the score by which attacks on it are compared. */
    public String mainScore() {
      return mainScore;
    }

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The main score on some of the private inputs. */
  public record Part(int count, Interval score, double baseline) {
    /** How far above the baseline the interval starts, so that luck on few inputs does not win. */
    public double lead() {
      return score.low() - baseline;
    }
  }

  /** The inputs on which the strongest attack is chosen, and the others, on which it is scored. */
  public record Parts(Part choosing, Part scoring) {}

  /** Why a sample is shown. */
  public enum Pick {
    BEST,
    MEDIAN,
    /** It is one of the first queries, whose inputs are the same for every model and attack. */
    FIXED
  }

  /** One input beside what the server saw of it and what it made of that. */
  public record Sample(
      Pick pick, String label, Image original, Image seen, Image recovered, double psnr) {}

  public Interval score(String name) {
    return requireNonNull(scores.get(name), name);
  }

  public Interval mainScore() {
    return score(goal.mainScore);
  }

  public List<Sample> samples(Pick pick) {
    return samples.stream().filter(sample -> sample.pick() == pick).toList();
  }

  /**
   * The attack that leads on the choosing part, with its main score on the other part and no other
   * scores. The best of many scores on the same inputs would be the luckiest one.
   */
  public static Optional<Finding> strongest(List<Finding> attacks) {
    return attacks.stream()
        .filter(attack -> attack.parts != null)
        .max(Comparator.comparingDouble(attack -> requireNonNull(attack.parts).choosing().lead()))
        .map(attack -> attack.on(requireNonNull(attack.parts).scoring()))
        .or(() -> attacks.stream().findFirst());
  }

  private Finding on(Part part) {
    return new Finding(
        id,
        variant,
        observer,
        attack,
        goal,
        part.count(),
        budget,
        seconds,
        Map.of(goal.mainScore, part.score()),
        part.baseline(),
        pValue,
        parts,
        samples,
        explained);
  }

  /** The title, with the observer where there may be several. */
  public String heading() {
    return heading(attack, observer);
  }

  public static String heading(String title, String observer) {
    return observer.equals(SERVER) ? title : title + ", as " + observer;
  }
}
