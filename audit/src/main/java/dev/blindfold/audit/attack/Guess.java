package dev.blindfold.audit.attack;

import java.util.stream.IntStream;

/** An attacker's claim about the first so many of the victim's inputs. */
public sealed interface Guess {
  /** Which of an attack's guesses this is, for scripts; empty for its plain one. */
  String variant();

  String name();

  /** What was spent on it, in words. */
  String budget();

  /** The log-probability of each class, up to a constant. */
  record Labels(String variant, String name, String budget, Signal scores) implements Guess {
    public Labels(String name, String budget, Signal scores) {
      this("", name, budget, scores);
    }
  }

  /**
   * Pixels from 0 to 1.
   *
   * @param upToShift whether each channel may be circularly shifted and turned by half
   * @param queries which query each image is for
   */
  record Images(
      String variant, String name, String budget, Signal pixels, boolean upToShift, int[] queries)
      implements Guess {
    public Images(String name, String budget, Signal pixels, boolean upToShift) {
      this("", name, budget, pixels, upToShift);
    }

    public Images(String variant, String name, String budget, Signal pixels, boolean upToShift) {
      this(variant, name, budget, pixels, upToShift, IntStream.range(0, pixels.size()).toArray());
    }
  }

  /** The private key of each query, from 0. */
  record Keys(String variant, String name, String budget, int[] keys) implements Guess {}

  /** For each partner query, a score that is higher if it repeats the input. */
  record Links(String name, String budget, double[] scores) implements Guess {
    @Override
    public String variant() {
      return "";
    }
  }

  /** A group number for each input. */
  record Clusters(String variant, String name, String budget, int[] groups) implements Guess {}

  /** A point in the plane for each input, to look at. */
  record Layout(String name, String budget, double[][] points) implements Guess {
    @Override
    public String variant() {
      return "";
    }
  }
}
