package dev.blindfold.runtime.mpc;

import dev.blindfold.core.mpc.Gate;
import java.lang.ref.SoftReference;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/** Shares half of the heap between a role's queries. One that does not fit waits for the others. */
final class Workspaces {
  private final int megabytes = (int) Math.min(1 << 20, Runtime.getRuntime().maxMemory() >> 21);
  private final Semaphore free = new Semaphore(megabytes, true);
  private final Deque<SoftReference<Lanes>> spare = new ConcurrentLinkedDeque<>();
  private final String role;

  Workspaces(String role) {
    this.role = role;
  }

  /** What these gates need, in MiB, or a refusal if the heap could never hold it. */
  int require(List<Gate> gates) {
    long bytes =
        (long) Lanes.BYTES_PER_VALUE * gates.stream().mapToInt(Gate::count).max().orElse(0);
    long needed = 1 + (bytes >> 20);
    if (needed > megabytes) {
      throw new LinkException(
          "the "
              + role
              + " needs more memory for this model; start it with JAVA_OPTS=-Xmx"
              + 3 * needed
              + "m",
          false);
    }
    return (int) needed;
  }

  <T> T with(List<Gate> gates, Function<Lanes, T> work) {
    int needed = require(gates);
    free.acquireUninterruptibly(needed);
    try {
      SoftReference<Lanes> kept = spare.poll();
      Lanes lanes = Objects.requireNonNullElseGet(kept == null ? null : kept.get(), Lanes::new);
      T result = work.apply(lanes);
      spare.push(new SoftReference<>(lanes));
      return result;
    } finally {
      free.release(needed);
    }
  }
}
