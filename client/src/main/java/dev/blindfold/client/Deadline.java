package dev.blindfold.client;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * When waiting must end.
 *
 * @param nanos on the clock of {@link System#nanoTime}
 */
record Deadline(long nanos, Duration length) {
  /** That of the call in progress, whose rounds all run on the caller's thread. */
  private static final ScopedValue<Deadline> OF_CALL = ScopedValue.newInstance();

  /** Runs {@code call} with all of its waiting bounded by {@code length}. */
  static <T> T bound(Duration length, Supplier<T> call) {
    return ScopedValue.where(OF_CALL, sooner(length)).call(call::get);
  }

  /** {@code length} from now, or the call's own deadline if that comes first. */
  static Deadline sooner(Duration length) {
    long end = System.nanoTime() + length.toNanos();
    return OF_CALL.isBound() && OF_CALL.get().nanos - end < 0
        ? OF_CALL.get()
        : new Deadline(end, length);
  }

  boolean allows(long pauseMillis) {
    return nanos - System.nanoTime() > TimeUnit.MILLISECONDS.toNanos(pauseMillis);
  }

  @Override
  public String toString() {
    return length.toMillis() + " ms";
  }
}
