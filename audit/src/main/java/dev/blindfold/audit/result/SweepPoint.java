package dev.blindfold.audit.result;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What one value of a sweep gave. The leaks are those of the strongest attackers; {@code
 * recognised} is the most that any reconstruction lets a clean classifier read. A leak is null if
 * no attack on it ran.
 */
public record SweepPoint(
    String value,
    double accuracy,
    @Nullable Double labelAccuracy,
    double labelBaseline,
    @Nullable Double psnrDb,
    double psnrBaselineDb,
    @Nullable Double recognised) {
  /** The titles of {@link #cells}. */
  public static final List<String> COLUMNS =
      List.of("Accuracy", "Labels read", "Median PSNR", "Copies recognised");

  public List<String> cells() {
    return List.of(
        cell("%.1f%%", 100, accuracy),
        cell("%.1f%%", 100, labelAccuracy),
        cell("%.1f dB", 1, psnrDb),
        cell("%.1f%%", 100, recognised));
  }

  private static String cell(String pattern, double factor, @Nullable Double score) {
    return score == null ? "not run" : String.format(Locale.ROOT, pattern, factor * score);
  }
}
