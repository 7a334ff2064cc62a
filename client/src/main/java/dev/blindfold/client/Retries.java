package dev.blindfold.client;

import dev.blindfold.client.internal.PassingFault;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** When to try again after a {@link PassingFault}, and when to give up. */
final class Retries {
  /**
   * The pause before each further attempt. The first is none: an idle connection may have closed.
   */
  private static final long[] PAUSES_MILLIS = {0, 25, 100, 250, 500, 1000, 2000};

  private Retries() {}

  /**
   * Repeats {@code attempt} until it succeeds, or throws its last fault. All attempts share the
   * timeout.
   */
  static <T> T within(Duration timeout, Supplier<T> attempt) {
    return Deadline.bound(
        timeout,
        () -> {
          for (int failures = 0; ; failures++) {
            try {
              return attempt.get();
            } catch (PassingFault fault) {
              if (failures == PAUSES_MILLIS.length
                  || !pause(
                      fault.retryAfter(), PAUSES_MILLIS[failures], Deadline.sooner(timeout))) {
                throw fault;
              }
            }
          }
        });
  }

  /** Says whether another attempt may follow. */
  private static boolean pause(Duration asked, long millis, Deadline deadline) {
    if (!deadline.allows(asked.toMillis() + millis)) {
      return false;
    }
    // Uneven pauses keep clients that were refused together from coming back together.
    long half = TimeUnit.MILLISECONDS.toNanos(millis) / 2;
    try {
      Thread.sleep(asked.plusNanos(half + Math.floorMod(System.nanoTime() * 31, half + 1)));
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
