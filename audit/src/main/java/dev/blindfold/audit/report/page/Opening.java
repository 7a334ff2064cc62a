package dev.blindfold.audit.report.page;

import static java.util.Objects.requireNonNull;

import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.audit.result.Finding;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/** The three sentences that open a report, for a reader who knows no statistics. */
final class Opening {
  /** Above this PSNR a copy is hard to tell from its original. */
  private static final double CLOSE_DB = 30;

  private static final String ADVICE =
      " as you would the private data itself, unless the server is meant to know all of this.";

  private Opening() {}

  static List<String> of(List<AuditResult> results) {
    return results.size() == 1 ? ofOne(results.getFirst()) : ofSeveral(results);
  }

  private static List<String> ofOne(AuditResult result) {
    String source =
        result.kind() == AuditResult.Kind.TRAFFIC
            ? "the traffic in " + result.model()
            : "what a device sends with " + result.model();
    if (result.leaks()) {
      return List.of(
          "A server can learn private information from " + source + ".",
          "Playing that server, the audit " + listed(feats(result)) + ".",
          "Protect this traffic" + ADVICE);
    }
    if (result.isVerdict()) {
      return List.of(
          "The audit found nothing that a server can learn from " + source + ".",
          String.format(
              Locale.ROOT,
              "It tried %d attacks on up to %,d private inputs, and none did better than guessing.",
              result.attacks().size(),
              result.scored().count()),
          "That is evidence and not proof, because a better attack may exist.");
    }
    return List.of(
        "The audit cannot say whether a server can learn anything from " + source + ".",
        "The reason is that " + result.doubts().getFirst() + ".",
        "Do not count this as a pass: remove the cause, and audit again.");
  }

  private static List<String> ofSeveral(List<AuditResult> results) {
    List<String> leaking = names(results, AuditResult::leaks);
    List<String> clean = names(results, result -> !result.leaks() && result.isVerdict());
    List<String> open = names(results, result -> !result.isVerdict());
    String unsure = open.isEmpty() ? "" : ", and it reached no verdict on " + listed(open);
    return List.of(
        leaking.isEmpty()
            ? "The audit played the server against "
                + results.size()
                + " ways of sending private data, and showed no leak."
            : "A server can learn private information from what a device sends with "
                + listed(leaking)
                + ".",
        (clean.isEmpty()
                ? "The audit cleared none of the " + results.size()
                : "With "
                    + listed(clean)
                    + ", none of the audit's attacks did better than guessing")
            + unsure
            + ".",
        leaking.isEmpty()
            ? "A failed attack is evidence and not proof, because a better one may exist."
            : "Protect traffic that leaks" + ADVICE);
  }

  private static List<String> feats(AuditResult result) {
    return Arrays.stream(Finding.Goal.values())
        .filter(result::leaks)
        // Whoever can name the labels can also group by them.
        .filter(goal -> goal != Finding.Goal.CLUSTER || !result.leaks(Finding.Goal.LABEL))
        .map(goal -> feat(result, result.strongest(goal).orElseThrow()))
        .toList();
  }

  private static String feat(AuditResult result, Finding attack) {
    return switch (attack.goal()) {
      case LABEL -> named("the label", attack);
      case SENSITIVE ->
          named("the attribute “" + requireNonNull(result.sensitive()).name() + "”", attack);
      case IMAGE ->
          attack.mainScore().value() > CLOSE_DB
              ? "rebuilt the inputs almost exactly"
              : "rebuilt the inputs in part";
      case KEY -> "worked out the device's private key";
      case LINK -> "could tell when an input was sent again";
      case CLUSTER -> "sorted the inputs into their classes";
    };
  }

  private static String named(String what, Finding attack) {
    long right = Math.round(100 * attack.mainScore().value());
    long blind = Math.round(100 * attack.baseline());
    return right > blind
        ? "named " + what + " for " + right + " of every 100 inputs (guessing gets " + blind + ")"
        : "named " + what + " better than guessing does";
  }

  private static List<String> names(List<AuditResult> results, Predicate<AuditResult> test) {
    return results.stream().filter(test).map(AuditResult::model).toList();
  }

  private static String listed(List<String> items) {
    return items.size() == 1
        ? items.getFirst()
        : String.join(", ", items.subList(0, items.size() - 1)) + " and " + items.getLast();
  }
}
