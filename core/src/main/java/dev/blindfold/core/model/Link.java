package dev.blindfold.core.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** A typical network between a device and its server. */
public enum Link {
  LOOPBACK(0.03, 20_000),
  LAN(0.5, 1_000),
  MOBILE(50, 20);

  private final double roundTripMillis;
  private final double megabitsPerSecond;

  Link(double roundTripMillis, double megabitsPerSecond) {
    this.roundTripMillis = roundTripMillis;
    this.megabitsPerSecond = megabitsPerSecond;
  }

  /** The time on the wire for one round that moves {@code bytes} in all. */
  public double millis(long bytes) {
    return roundTripMillis + 8e-3 * bytes / megabitsPerSecond;
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
