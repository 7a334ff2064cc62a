package dev.blindfold.client;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;

/** The Retry-After field of RFC 9110, section 10.2.3. */
final class RetryAfter {
  /** The three forms of section 5.6.7. */
  private static final String HTTP_DATE =
      "[EEEE, dd-MMM-yy HH:mm:ss 'GMT'][EEE, dd MMM yyyy HH:mm:ss 'GMT'][EEE MMM ppd HH:mm:ss"
          + " yyyy]";

  private RetryAfter() {}

  /** Zero if the field is absent, malformed or in the past. */
  static Duration of(ResponseReader.Head response) {
    String field = response.field("Retry-After");
    if (field == null) {
      return Duration.ZERO;
    }
    if (field.matches("[0-9]+")) {
      // The cast saturates.
      return Duration.ofSeconds((int) Double.parseDouble(field));
    }
    try {
      // A small device's own clock may be far off.
      String sent = response.field("Date");
      Duration wait = Duration.between(sent == null ? Instant.now() : date(sent), date(field));
      return wait.isNegative() ? Duration.ZERO : wait;
    } catch (DateTimeParseException e) {
      return Duration.ZERO;
    }
  }

  private static Instant date(String field) {
    return DateTimeFormatter.ofPattern(HTTP_DATE, Locale.US)
        .withZone(ZoneOffset.UTC)
        .parse(field, Instant::from);
  }
}
