package dev.blindfold.runtime.mpc;

import dev.blindfold.core.BlindfoldException;

/** A link has failed, and is closed. The message never depends on an input. */
public final class LinkException extends BlindfoldException {
  private final boolean passing;

  public LinkException(String message, boolean passing) {
    super(message);
    this.passing = passing;
  }

  /** Whether a new link may work with no change to any role's settings. */
  public boolean isPassing() {
    return passing;
  }
}
