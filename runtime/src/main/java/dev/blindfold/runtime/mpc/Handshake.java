package dev.blindfold.runtime.mpc;

import dev.blindfold.core.crypto.Hkdf;
import dev.blindfold.core.mpc.Gate;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** What the roles say when a link opens, and how a refusal travels back along it. */
final class Handshake {
  static final int VERSION = 1;
  static final int NONCE_BYTES = 32;

  /** A new link first runs these on public values, which catches a broken host and no cheat. */
  static final List<Gate> TRIAL =
      List.of(
          new Gate(Gate.Kind.CLAMP, 4, 22, 14),
          new Gate(Gate.Kind.POSITIVE_PART, 4, 24, Gate.COMPARED_BITS));

  private static final int[] TRIAL_INPUT = {-1 << 20, 0, 5 << 8, 1 << 23};
  private static final int[][] TRIAL_ANSWERS = {{0, 0, 5, 1 << 14}, {0, 0, 5 << 8, 1 << 23}};
  private static final int ACCEPTED = 0;
  private static final int PASSING = 1;
  private static final int LASTING = 2;

  private Handshake() {}

  /** The leader's seed: its own fresh secret, and the dealer's nonce. */
  static Seed leadersSeed(byte[] secret, byte[] nonce) {
    return new Seed(Hkdf.expand(secret, "blindfold mpc seed", nonce));
  }

  /** Shows the leader that the nonce comes from the holder of the dealer's key. */
  static byte[] confirmation(byte[] secret, byte[] nonce) {
    return Hkdf.expand(secret, "blindfold mpc confirmation", nonce);
  }

  static void requireVersion(Channel channel, String roles) {
    if (channel.readInt() != VERSION) {
      throw new LinkException(roles + " run versions of Blindfold that do not fit", false);
    }
  }

  static Channel accept(Channel channel) {
    return channel.write(ACCEPTED);
  }

  /**
   * Runs a step before which the other end expects to be accepted, and tells it if the step fails.
   */
  static <T> T orRefuse(Channel channel, Supplier<T> step) {
    try {
      return step.get();
    } catch (LinkException e) {
      channel
          .write(e.isPassing() ? PASSING : LASTING)
          .write(String.valueOf(e.getMessage()))
          .flush();
      throw e;
    }
  }

  static void requireAccepted(Channel channel) {
    int status = channel.readCount(LASTING);
    if (status != ACCEPTED) {
      throw new LinkException(channel.readText(), status == PASSING);
    }
  }

  static void runTrial(Party party) {
    for (int i = 0; i < TRIAL.size(); i++) {
      int[] result =
          Gates.run(
              party, TRIAL.get(i), party.one == 1 ? TRIAL_INPUT : new int[TRIAL_INPUT.length]);
      if (!Arrays.equals(
          Arrays.copyOf(party.open(result, new int[TRIAL_INPUT.length]), TRIAL_INPUT.length),
          TRIAL_ANSWERS[i])) {
        throw new LinkException(
            "the three servers get known answers wrong, so one of them is broken", false);
      }
    }
  }
}
