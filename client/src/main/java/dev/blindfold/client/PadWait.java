package dev.blindfold.client;

import dev.blindfold.core.BadInputException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Waits for pads, which a refill or another process may be adding. */
record PadWait(StockOrFreshPads pads, @Nullable Refill refill) {
  private static final Duration LOOK_EVERY = Duration.ofMillis(10);

  /** Gives up without a word, since the refill reports its own failure and tries again. */
  void forFirst(Duration limit) {
    until(() -> pads.available() > 0 || (refill != null && refill.failure() != null), limit);
  }

  void require(int count, Duration limit) {
    if (refill != null && count > refill.target()) {
      throw new BadInputException(
          "the refill stops at " + refill.target() + " pads, so " + count + " would never come");
    }
    if (!until(() -> hasOrUrges(count), limit)) {
      String failure =
          refill == null ? "no refill is set; add some with blindfold pads" : refill.failure();
      throw new PadStockException(
          pads.available()
              + " of "
              + count
              + " pads are in stock after "
              + limit.toMillis()
              + " ms"
              + (failure == null ? "" : ": " + failure));
    }
  }

  private boolean hasOrUrges(int count) {
    boolean has = pads.available() >= count;
    if (!has && refill != null) {
      refill.urge();
    }
    return has;
  }

  private static boolean until(BooleanSupplier done, Duration limit) {
    long end = System.nanoTime() + limit.toNanos();
    while (!done.getAsBoolean()) {
      if (System.nanoTime() - end >= 0) {
        return false;
      }
      try {
        Thread.sleep(LOOK_EVERY);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new PadStockException("the wait for pads was interrupted");
      }
    }
    return true;
  }
}
