package dev.blindfold.audit.result;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.blindfold.audit.attack.Effort;
import dev.blindfold.audit.score.Interval;
import dev.blindfold.core.Scheme;
import dev.blindfold.data.Coverage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Everything that an audit of one model, encoder or recording found.
 *
 * @param scored which of the data's examples were the private inputs
 * @param utility null for what is not one of Blindfold's models
 * @param blind what an attacker who sees nothing gets: labels, then images if they are known
 * @param sighted what one who sees the input gets, likewise; without inputs, one who sees the label
 * @param controlObservers what is read from views that the scheme does not claim to protect:
 *     labels, then images
 * @param simulated attacks on what a deployed model never sends, which count towards no verdict
 */
public record AuditResult(
    String model,
    String checksum,
    Kind kind,
    String data,
    String dataSha256,
    Coverage scored,
    List<String> classes,
    Effort effort,
    @Nullable Utility utility,
    @Nullable Sensitive sensitive,
    List<Finding> blind,
    List<Finding> sighted,
    List<Finding> controlObservers,
    List<Finding> attacks,
    List<Finding> simulated,
    List<NotRun> notRun,
    List<Plot> plots,
    List<Table> tables) {

  /** An attack counts as a success below this, once corrected for the number of attacks. */
  public static final double SIGNIFICANCE = 0.001;

  /** What was audited. */
  public enum Kind {
    /** One of Blindfold's model folders. */
    MODEL,
    /** A network whose output a device sends. */
    ENCODER,
    /** What some product sent. */
    TRAFFIC;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * What one of Blindfold's models is good for.
   *
   * @param accuracy the model's own, on the private inputs; null unless it gives classes, as is
   *     {@code deviceAlone}
   * @param deviceAlone the accuracy of the device's network with no server
   * @param reportsXyz whether the split thesis's X, Y and Z are shown
   */
  public record Utility(
      Scheme scheme,
      @Nullable Interval accuracy,
      @Nullable Finding deviceAlone,
      boolean reportsXyz) {}

  /**
   * An attribute that the server should not learn, and the controls for the attacks on it.
   *
   * @param fromLabel what follows from the label alone
   */
  public record Sensitive(String name, List<String> values, Finding blind, Finding fromLabel) {}

  /**
   * An attack that gave no result.
   *
   * @param failed whether it broke down, as against having nothing to work on
   */
  public record NotRun(String id, String attack, String reason, boolean failed) {
    public static final String NOT_CHOSEN = "it was not chosen";
    public static final String OMITTED_AS_BRIEF = "a brief audit omits it";
    public static final String NOTHING_SENT = "the device sends nothing about its input";
  }

  /** Points in the plane, each with its true class. */
  public record Plot(String title, double[][] points, int[] labels) {}

  /** Numbers in named rows and columns. */
  public record Table(String title, List<String> columns, Map<String, double[]> rows) {}

  /** Of one of Blindfold's models. */
  public Scheme scheme() {
    return requireNonNull(utility).scheme();
  }

  /** Of one of Blindfold's models. */
  public Interval accuracy() {
    return requireNonNull(requireNonNull(utility).accuracy());
  }

  /** Whether the private inputs were known, so that attacks could try to rebuild them. */
  public boolean hasInputs() {
    return blind.size() > 1;
  }

  /** By Bonferroni. */
  public double correctedP(Finding attack) {
    return Math.min(1, attack.pValue() * Math.max(1, attacks.size()));
  }

  public boolean succeeds(Finding attack) {
    return correctedP(attack) < SIGNIFICANCE;
  }

  /**
   * Whether an attack succeeded. If none did, that means something only if there {@link
   * #isVerdict}.
   */
  public boolean leaks() {
    return attacks.stream().anyMatch(this::succeeds);
  }

  /** Whether an attack on this goal succeeded. */
  public boolean leaks(Finding.Goal goal) {
    return attacks(goal).stream().anyMatch(this::succeeds);
  }

  /** Whether a leak was found, or else every attack had a fair chance to find one. */
  public boolean isVerdict() {
    return leaks() || doubts().isEmpty();
  }

  /** {@link #leaks}, or null where there is no verdict. */
  public @Nullable Boolean leaksIfKnown() {
    return isVerdict() ? leaks() : null;
  }

  /** Whether there is no verdict because the work that was asked for could not be done. */
  public boolean cameToNothing() {
    return !leaks()
        && ((attacks.isEmpty() && simulated.isEmpty()) || notRun.stream().anyMatch(NotRun::failed));
  }

  /** Every reason why the failure of the attacks would show nothing. */
  public List<String> doubts() {
    List<String> doubts = new ArrayList<>();
    notRun.stream()
        .filter(NotRun::failed)
        .forEach(attack -> doubts.add(attack.attack() + " broke down: " + attack.reason()));
    if (attacks.isEmpty()) {
      doubts.add(
          notRun.stream().anyMatch(attack -> attack.reason().equals(NotRun.NOTHING_SENT))
              ? "no attack ran, because every layer of this model runs on the device and nothing is"
                  + " sent; train or import it with offload set to all to audit its traffic"
              : "no attack ran on what the device sends");
    }
    if (isPartial()) {
      doubts.add("only some attacks were run");
    }
    if (!succeeds(sighted.getFirst())) {
      doubts.add(
          "even an attacker who sees the input does not beat the blind one, so the audit needs more"
              + " data");
    }
    controlObservers.stream()
        .filter(control -> !succeeds(control))
        .forEach(control ->
            doubts.add("the control failed to read what is not hidden: " + control.heading()));
    return doubts;
  }

  public List<Finding> attacks(Finding.Goal goal) {
    return attacks.stream().filter(attack -> attack.goal() == goal).toList();
  }

  /** As {@link Finding#strongest}, among the attacks that succeeded if there are any. */
  public Optional<Finding> strongest(Finding.Goal goal) {
    return Finding.strongest(attacks(goal).stream().filter(this::succeeds).toList())
        .or(() -> Finding.strongest(attacks(goal)));
  }

  /** The strongest attack on labels, or the blind guess if there was nothing to attack. */
  public Finding labels() {
    return strongest(Finding.Goal.LABEL).orElse(blind.get(0));
  }

  /** The strongest attack on images, or the blind guess if there was nothing to attack. */
  public Finding images() {
    return strongest(Finding.Goal.IMAGE).orElse(blind.get(1));
  }

  /** The strongest attack that rebuilt all of the inputs that every report on this data shows. */
  public Optional<Finding> onFixedInputs() {
    return Finding.strongest(
        attacks(Finding.Goal.IMAGE).stream()
            .filter(attack -> attack.samples(Finding.Pick.FIXED).size() == Finding.SAMPLES)
            .toList());
  }

  /** A headline score; null if no attack on that goal ran, which is no finding at all. */
  public @Nullable Double headline(Finding.Goal goal) {
    return strongest(goal).map(attack -> attack.mainScore().value()).orElse(null);
  }

  /** The most that a classifier of clean images reads from any attack's reconstructions. */
  public Interval recognised() {
    return attacks(Finding.Goal.IMAGE).stream()
        .map(attack -> attack.score(Finding.RECOGNISED))
        .max(Comparator.comparingDouble(Interval::low))
        .orElse(blind.get(1).score(Finding.RECOGNISED));
  }

  /** Whether some attacks were left out by choice. */
  public boolean isPartial() {
    return notRun.stream().anyMatch(attack -> attack.reason().equals(NotRun.NOT_CHOSEN));
  }

  /** Returns whether attacks were omitted because the effort is brief. */
  boolean omitsAttacksAsBrief() {
    return notRun.stream().anyMatch(attack -> attack.reason().equals(NotRun.OMITTED_AS_BRIEF));
  }

  /** The result in a sentence or two. */
  public String verdict() {
    if (leaks()) {
      return attacks.stream()
          .filter(this::succeeds)
          .collect(
              Collectors.groupingBy(Finding::observer, LinkedHashMap::new, Collectors.toList()))
          .values()
          .stream()
          .map(this::deeds)
          .collect(Collectors.joining(" ", "This " + kind + " leaks. ", ""));
    }
    return isVerdict()
        ? "No leak found. None of "
            + attacks.size()
            + " attacks did better than an attacker who sees nothing."
            + (effort == Effort.BRIEF ? " This audit was brief, and can miss a subtle leak." : "")
        : "Inconclusive: " + doubts().getFirst() + ".";
  }

  /** One observer's strongest success at each goal. */
  private String deeds(List<Finding> successes) {
    String who = successes.getFirst().observer();
    return Character.toUpperCase(who.charAt(0))
        + who.substring(1)
        + " can "
        + Arrays.stream(Finding.Goal.values())
            .flatMap(goal ->
                Finding.strongest(
                    successes.stream().filter(attack -> attack.goal() == goal).toList())
                    .stream())
            .map(this::deed)
            .collect(Collectors.joining("; "))
        + ".";
  }

  private String deed(Finding attack) {
    double value = attack.mainScore().value();
    return switch (attack.goal()) {
      case LABEL -> read("%.1f%% of labels", attack);
      case SENSITIVE ->
          read(
              requireNonNull(sensitive).name().replace("%", "%%") + " for %.1f%% of inputs",
              attack);
      case IMAGE ->
          String.format(
              Locale.ROOT,
              "rebuild inputs to %.1f dB, where the mean input gets %.1f dB",
              value,
              attack.baseline());
      case KEY ->
          String.format(Locale.ROOT, "name the private key in %.1f%% of queries", 100 * value);
      case LINK -> String.format(Locale.ROOT, "tell when an input is sent again (AUC %.3f)", value);
      case CLUSTER ->
          String.format(
              Locale.ROOT,
              "group inputs by class without labels (adjusted Rand index %.3f)",
              value);
    };
  }

  /** Where one class is most of the data, an attack can succeed on the rare ones alone. */
  private static String read(String share, Finding attack) {
    double value = attack.mainScore().value();
    return String.format(
            Locale.ROOT,
            "read " + share + ", where guessing gets %.1f%%",
            100 * value,
            100 * attack.baseline())
        + (value > attack.baseline() ? "" : " but finds none of the rarer values");
  }
}
