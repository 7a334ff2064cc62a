package dev.blindfold.server;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;

/**
 * Bounds the memory of the requests in progress. Large requests never take the share that is kept
 * for small ones, and a client that has stalled gives way to one that has not.
 */
final class Admission {
  /** The most that a small request holds. */
  private static final long SMALL = 256 << 10;

  private final long capacity;
  private final long timeoutNanos;
  private final Executor executor;
  private final LongSupplier clock;
  private final Set<Ticket> awaitingClients = new HashSet<>();
  private long usedBySmall;
  private long usedByLarge;

  /**
   * The {@code clock} counts nanoseconds, and the {@code executor} tells requests that they have
   * given way.
   */
  Admission(long capacity, Duration timeout, Executor executor, LongSupplier clock) {
    this.capacity = capacity;
    this.timeoutNanos = timeout.toNanos();
    this.executor = executor;
    this.clock = clock;
  }

  /** A request's share. Once it has given way, all that it is asked for is refused with 503. */
  final class Ticket {
    private final long started = clock.getAsLong();
    private long bytes;
    private boolean released;
    private Runnable letGo = () -> {};
    private long patienceNanos;
    private long stalledFrom;

    private Ticket() {}

    /**
     * Takes more memory, or refuses. The only request of its size may have it, so every valid one
     * can be served.
     */
    void grow(long more) {
      synchronized (Admission.this) {
        requireHeld();
        if (!fits(bytes + more)) {
          evictStalled(bytes + more);
        }
        resize(bytes + more);
      }
    }

    /**
     * From now on the request waits for its client, which counts as stalled once it is {@code
     * patience} behind the pace that would finish in time. If its memory is then needed, {@code
     * onEviction} must free it.
     */
    void awaitClient(Duration patience, Runnable onEviction) {
      synchronized (Admission.this) {
        letGo = onEviction;
        patienceNanos = patience.toNanos();
        stalledFrom = clock.getAsLong() + patienceNanos;
        if (!released) {
          awaitingClients.add(this);
        }
      }
    }

    /** The client has sent or taken this many bytes. */
    void moved(int count) {
      synchronized (Admission.this) {
        requireHeld();
        long now = clock.getAsLong();
        double ahead =
            (double) Math.max(0, stalledFrom - now)
                + (double) timeoutNanos * count / (double) Math.max(1, bytes);
        stalledFrom = now + Math.min(patienceNanos, (long) ahead);
      }
    }

    /** From now on the request waits for the server, and gives way to no other. */
    void awaitServer() {
      synchronized (Admission.this) {
        requireHeld();
        awaitingClients.remove(this);
      }
    }

    boolean isOverdue() {
      return clock.getAsLong() - started > timeoutNanos;
    }

    void release() {
      synchronized (Admission.this) {
        released = true;
        awaitingClients.remove(this);
        resize(0);
      }
    }

    private void requireHeld() {
      if (released) {
        throw new Refusal(503, "the server is busy, and the request had stalled; try again");
      }
    }

    private boolean fits(long wanted) {
      long small = usedBySmall - (bytes <= SMALL ? bytes : 0);
      long large = usedByLarge - (bytes <= SMALL ? 0 : bytes);
      long kept = capacity / 8;
      return wanted <= SMALL
          ? small == 0 || small + wanted <= Math.max(kept, capacity - large)
          : large == 0 || large + wanted <= capacity - Math.max(kept, small);
    }

    /** The largest go first, so that the fewest do. */
    private void evictStalled(long wanted) {
      long now = clock.getAsLong();
      List<Ticket> stalled =
          awaitingClients.stream()
              .filter(other -> !other.equals(this) && now - other.stalledFrom > 0)
              .sorted(Comparator.comparingLong(other -> -other.bytes))
              .toList();
      stalled.forEach(other -> count(other.bytes, -1));
      boolean helps = fits(wanted);
      stalled.forEach(other -> count(other.bytes, 1));
      if (!helps) {
        throw new Refusal(503, "the server is busy; try again");
      }
      for (int i = 0; !fits(wanted); i++) {
        stalled.get(i).release();
        executor.execute(stalled.get(i).letGo);
      }
    }

    private void resize(long wanted) {
      count(bytes, -1);
      bytes = wanted;
      count(bytes, 1);
    }
  }

  Ticket admit() {
    return new Ticket();
  }

  synchronized long bytes() {
    return usedBySmall + usedByLarge;
  }

  private void count(long held, int sign) {
    if (held <= SMALL) {
      usedBySmall += sign * held;
    } else {
      usedByLarge += sign * held;
    }
  }
}
