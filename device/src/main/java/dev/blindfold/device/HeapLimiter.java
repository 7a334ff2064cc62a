package dev.blindfold.device;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;

/**
 * Keeps the heap within twice what is alive. Left alone, the serial collector lets old garbage fill
 * the largest heap that it may have before it collects any.
 */
final class HeapLimiter {
  /** Below this, a full collection is not worth its pause. */
  private static final long SMALL = 192 << 20;

  private HeapLimiter() {}

  static void start() {
    Thread.ofPlatform().daemon().name("blindfold-heap").start(HeapLimiter::watch);
  }

  private static void watch() {
    ReferenceQueue<Object> collections = new ReferenceQueue<>();
    long limit = SMALL;
    try {
      while (true) {
        // Any collection clears this, and so wakes the thread.
        Reference<Object> bait = new WeakReference<>(new Object(), collections);
        try {
          collections.remove();
        } finally {
          Reference.reachabilityFence(bait);
        }
        if (used() > limit) {
          System.gc();
          limit = Math.max(SMALL, 2 * used());
        }
      }
    } catch (InterruptedException | OutOfMemoryError _) {
      // The heap is then left to Java, and a lack of memory to the command to report.
    }
  }

  private static long used() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
