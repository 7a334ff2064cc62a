package dev.blindfold.audit;

import dev.blindfold.audit.attack.Effort;
import dev.blindfold.audit.truth.Recorder;
import dev.blindfold.core.BadInputException;

/**
 * How many queries an audit records.
 *
 * @param share of the effort's own numbers, which a dear or wordy device does not get in full
 * @param repeats whether inputs are sent many times, for the attacks that pool queries
 * @param probes whether partner, blank and timed queries are recorded too
 */
record Queries(Effort effort, double share, boolean repeats, boolean probes) {
  /** The fewest private inputs, and the fewest others, that an audit works with. */
  static final int MIN_EXAMPLES = 10;

  private static final double RECORDING_BYTES = 1.2e9;

  /**
   * As many as fit the memory and, at quick effort, {@code millis} of estimated time.
   *
   * @param millisEach for one query
   * @param bytesEach what all observers keep of one query
   */
  static Queries affordable(
      Effort effort, boolean repeats, double millis, double millisEach, double bytesEach) {

    double queries =
        effort.rehearsed() + effort.victims() + (repeats ? 35.0 : 20.0) * effort.repeated();
    return new Queries(
        effort,
        Math.min(
            1,
            Math.min(
                millis * Math.max(1, effort.factor()) / (queries * millisEach),
                RECORDING_BYTES / (queries * bytesEach + 1))),
        repeats,
        true);
  }

  /** Returns these counts, with the probes only if {@code needed}. */
  Queries withProbes(boolean needed) {
    return new Queries(effort, share, repeats, needed);
  }

  int victims() {
    return scaled(effort.victims());
  }

  int rehearsed() {
    return scaled(effort.rehearsed());
  }

  /** Of the attacker's own inputs. */
  Recorder.Counts own(int attackers, int victims) {
    int rehearsed = Math.min(attackers, rehearsed());
    int few = probes ? few(victims) : 0;
    return new Recorder.Counts(
        rehearsed, 0, 0, Math.min(rehearsed, 10 * few), Math.min(rehearsed, 2 * few));
  }

  /** Of the private inputs. */
  Recorder.Counts theirs(int victims) {
    int few = probes ? few(victims) : 0;
    int timed = Math.min(victims, 2 * few);
    return new Recorder.Counts(
        victims, repeats ? few(victims) : 0, timed, Math.min(victims, 4 * few), timed);
  }

  static void requireEnough(String data, int victims, int attackers) {
    if (Math.min(victims, attackers) < MIN_EXAMPLES) {
      throw new BadInputException(
          "an audit needs at least "
              + MIN_EXAMPLES
              + " test examples and as many others, and "
              + data
              + " has "
              + victims
              + " and "
              + attackers);
    }
  }

  private int few(int victims) {
    return Math.min(victims, scaled(effort.repeated()));
  }

  private int scaled(int count) {
    return (int) Math.max(2 * MIN_EXAMPLES, count * share);
  }
}
