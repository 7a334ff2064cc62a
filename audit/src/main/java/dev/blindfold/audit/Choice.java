package dev.blindfold.audit;

import dev.blindfold.audit.attack.Attack;
import dev.blindfold.audit.attack.Effort;
import dev.blindfold.audit.attack.GeneralAttacks;
import dev.blindfold.audit.attack.Named;
import dev.blindfold.audit.attack.Need;
import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.audit.scheme.Suite;
import dev.blindfold.core.BadInputException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which attacks to run.
 *
 * @param texts each an id, or a part of a title; none stands for every attack, or at brief effort
 *     for {@link #BRIEF_ATTACKS}
 */
record Choice(List<String> texts, Effort effort) {

  /**
   * The ids of a brief audit's default attacks: two general ones, and some for each leaking scheme.
   */
  private static final Set<String> BRIEF_ATTACKS =
      Set.of(
          "classifier-received",
          "linear-decoder",
          "fourier-magnitudes",
          "rest-of-network",
          "largest-cosine",
          "keyed-decoder");

  /** Every attack on a scheme's traffic, chosen or not. */
  List<Attack> attacks(Suite scheme) {
    return Stream.concat(GeneralAttacks.all().stream(), scheme.attacks(effort).stream()).toList();
  }

  /** Returns the reason that a result gives for an attack that is not included. */
  String getExclusionReason() {
    return isBriefDefault() ? AuditResult.NotRun.OMITTED_AS_BRIEF : AuditResult.NotRun.NOT_CHOSEN;
  }

  /** Returns whether this is a brief audit's default selection, which pools no queries. */
  boolean isBriefDefault() {
    return effort == Effort.BRIEF && texts.isEmpty();
  }

  /** Returns whether any chosen attack on {@code scheme} has this need. */
  boolean hasNeed(Suite scheme, Need need) {
    return attacks(scheme).stream()
        .anyMatch(attack -> includes(attack) && attack.needs().contains(need));
  }

  boolean includes(Named attack) {
    if (isBriefDefault()) {
      return BRIEF_ATTACKS.contains(attack.id());
    }
    return texts.isEmpty() || texts.stream().anyMatch(text -> matches(text, attack));
  }

  /** Refuses a text that names no attack on any of these schemes. */
  void requireEachKnown(List<? extends Suite> schemes) {
    List<Named> all = schemes.stream().flatMap(this::catalogue).toList();
    for (String text : texts) {
      if (all.stream().noneMatch(attack -> matches(text, attack))) {
        throw unknown(List.of(text), all.stream());
      }
    }
  }

  /** Refuses a choice that leaves a scheme with no attack. */
  void requireSome(Suite scheme) {
    if (catalogue(scheme).noneMatch(this::includes)) {
      throw unknown(texts, catalogue(scheme));
    }
  }

  private Stream<Named> catalogue(Suite scheme) {
    return Stream.concat(attacks(scheme).stream(), scheme.simulations().stream());
  }

  private static boolean matches(String text, Named attack) {
    return attack.id().equalsIgnoreCase(text)
        || attack.title().toLowerCase(Locale.ROOT).contains(text.toLowerCase(Locale.ROOT));
  }

  private static BadInputException unknown(List<String> texts, Stream<Named> attacks) {
    return new BadInputException(
        "no attack's id is, and no attack's title holds, \""
            + String.join("\" or \"", texts)
            + "\"; the ids are "
            + attacks.map(Named::id).distinct().collect(Collectors.joining(", ")));
  }
}
