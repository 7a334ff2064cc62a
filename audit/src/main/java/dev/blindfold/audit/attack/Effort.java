package dev.blindfold.audit.attack;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How much an audit spends. Budgets count work and not time, so a busy machine finds the same. */
public enum Effort {
  /**
   * By default runs a few attacks on single queries. It shows a plain leak, and can miss a subtle
   * one.
   */
  BRIEF(200, 100, 32, 0.025, 8),
  QUICK(10_000, 2_000, 250, 1, 30),
  FULL(60_000, 10_000, 2_000, 10, 30);

  private final int rehearsed;
  private final int victims;
  private final int repeated;
  private final double factor;
  private final int maxEpochs;

  Effort(int rehearsed, int victims, int repeated, double factor, int maxEpochs) {
    this.rehearsed = rehearsed;
    this.victims = victims;
    this.repeated = repeated;
    this.factor = factor;
    this.maxEpochs = maxEpochs;
  }

  /** The most queries that the attacker makes of its own images, to learn from. */
  public int rehearsed() {
    return rehearsed;
  }

  /** The most private inputs that are attacked. */
  public int victims() {
    return victims;
  }

  /** The most private inputs that are sent many times, or that a slow attack works on. */
  public int repeated() {
    return repeated;
  }

  /** How many times the quick effort's work an attack may do. */
  public double factor() {
    return factor;
  }

  /** The most passes that an attacker's network makes over its training examples. */
  public int maxEpochs() {
    return maxEpochs;
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
