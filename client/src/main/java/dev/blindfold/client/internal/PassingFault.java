package dev.blindfold.client.internal;

import java.io.IOException;
import java.time.Duration;

/** A lost connection or a busy server: another attempt may succeed. */
public final class PassingFault extends ServerFault {
  private final Duration retryAfter;

  /** The connection was lost. */
  public PassingFault(String message, IOException cause) {
    super(message, cause);
    this.retryAfter = Duration.ZERO;
  }

  /** The server is busy. */
  public PassingFault(String message, Duration retryAfter) {
    super(message);
    this.retryAfter = retryAfter;
  }

  /** How long the server asked to be left alone; zero if it did not say. */
  public Duration retryAfter() {
    return retryAfter;
  }
}
