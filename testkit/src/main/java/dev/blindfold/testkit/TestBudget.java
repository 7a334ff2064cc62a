package dev.blindfold.testkit;

/** How much work the randomised tests do. The Maven profile {@code slow} raises it. */
public final class TestBudget {
  /** Whether the profile {@code slow} is active. */
  public static final boolean IS_SLOW = Boolean.getBoolean("slow");

  /** The mutations of each fuzzed file; {@code -Dfuzz=N} sets it. */
  public static final int FUZZ_ITERATIONS = Integer.getInteger("fuzz", IS_SLOW ? 900 : 150);

  /** The mutations of a file for which each one loads and runs a model. */
  public static final int MODEL_FUZZ_ITERATIONS = Math.max(25, FUZZ_ITERATIONS / 6);

  private TestBudget() {}
}
