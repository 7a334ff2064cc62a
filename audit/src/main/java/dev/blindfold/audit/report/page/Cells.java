package dev.blindfold.audit.report.page;

import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.audit.result.Finding;
import dev.blindfold.audit.score.ImageScores;
import dev.blindfold.audit.score.Interval;
import dev.blindfold.core.image.Image;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Results as the text of a table's cells. */
final class Cells {
  private Cells() {}

  /** An estimate, and its interval if it has one. */
  record Score(String value, String range) {}

  static Score plain(String text) {
    return new Score(text, "");
  }

  static Score percent(Interval share) {
    return score("%.1f%%", 100, share);
  }

  static Score decibels(Interval psnr) {
    return psnr.value() >= ImageScores.MAX_PSNR ? plain("exact") : score("%.1f dB", 1, psnr);
  }

  static Score number(Interval value) {
    return score("%.3f", 1, value);
  }

  /** A finding's main score, in its goal's unit. */
  static Score main(Finding finding) {
    return inUnit(finding.goal(), finding.mainScore());
  }

  static Score baseline(Finding finding) {
    double blind = finding.baseline();
    return plain(inUnit(finding.goal(), new Interval(blind, blind, blind)).value());
  }

  static String format(String pattern, Object value) {
    return String.format(Locale.ROOT, pattern, value);
  }

  /** A model's name, with its scheme unless that is its name. */
  static String title(AuditResult result) {
    return result.utility() == null || result.model().equals(result.scheme().toString())
        ? result.model()
        : result.model() + " (" + result.scheme() + ")";
  }

  /** The verdict in a word or three. */
  static String outcome(AuditResult result) {
    return result.leaks() ? "Leaks" : result.isVerdict() ? "No leak found" : "Inconclusive";
  }

  static List<String> head(String first, List<String> others) {
    return Stream.concat(Stream.of(first), others.stream()).toList();
  }

  /** An image as an address that loads nothing. */
  static String source(Image image) {
    return "data:image/png;base64," + Base64.getEncoder().encodeToString(image.png());
  }

  private static Score inUnit(Finding.Goal goal, Interval score) {
    return switch (goal) {
      case LABEL, SENSITIVE, KEY -> percent(score);
      case IMAGE -> decibels(score);
      case LINK, CLUSTER -> number(score);
    };
  }

  private static Score score(String pattern, double factor, Interval interval) {
    String bare = pattern.substring(0, pattern.indexOf('f') + 1);
    return new Score(
        format(pattern, factor * interval.value()),
        format(bare, factor * interval.low()) + " to " + format(bare, factor * interval.high()));
  }
}
