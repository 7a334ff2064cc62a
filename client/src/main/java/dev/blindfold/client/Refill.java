package dev.blindfold.client;

import dev.blindfold.core.BlindfoldException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A background thread that tops a stock up whenever it has fallen to half of its target. */
final class Refill implements AutoCloseable {
  private static final long LOOK_EVERY_MILLIS = 100;
  private static final long RETRY_MILLIS = 10_000;

  private final Semaphore taken = new Semaphore(0);
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread thread;
  private final AtomicBoolean urged = new AtomicBoolean(true);
  private final int target;
  private volatile @Nullable String failure;

  Refill(
      PadStock stock,
      StockOrFreshPads pads,
      int target,
      @Nullable Endpoint provider,
      Consumer<String> notices) {
    this.target = target;
    pads.afterTaking(this::wake);
    thread = new Thread(() -> run(stock, pads, provider, notices), "blindfold-refill");
    thread.setDaemon(true);
    thread.start();
  }

  int target() {
    return target;
  }

  /** Why the last attempt failed, if it did. */
  @Nullable String failure() {
    return failure;
  }

  /** Tops the stock up now, although more than half is left. */
  void urge() {
    urged.set(true);
    wake();
  }

  private void wake() {
    if (taken.availablePermits() == 0) {
      taken.release();
    }
  }

  private void run(
      PadStock stock,
      StockOrFreshPads pads,
      @Nullable Endpoint provider,
      Consumer<String> notices) {
    try {

      for (long pause = 0; !closed.await(pause, TimeUnit.MILLISECONDS); ) {
        try {
          long have = pads.available();
          if (have <= (urged.get() ? target - 1 : target / 2)) {
            stock.add((int) (target - have), provider, () -> closed.getCount() > 0);
          }
          urged.set(false);
          failure = null;
          pause = LOOK_EVERY_MILLIS;
          taken.acquire();
        } catch (BlindfoldException e) {
          failure = e.getMessage();
          notices.accept("The stock of pads was not refilled: " + e.getMessage());
          pause = RETRY_MILLIS;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Waits for the block of pads in the making, since native code may be working on it. */
  @Override
  public void close() {
    closed.countDown();
    taken.release();
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
