package dev.blindfold.client;

import dev.blindfold.client.internal.pad.PadMaker;
import dev.blindfold.client.internal.pad.PadPlan;
import dev.blindfold.client.internal.pad.SeededPad;
import dev.blindfold.core.GraphRuntime;
import dev.blindfold.core.Graphs;
import dev.blindfold.core.model.ClientFolder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes pads for a stock, on this machine or at a provider. */
final class BulkPadMaker implements AutoCloseable {
  /** Larger batches leave the processor's cache and get slower. */
  private static final long BATCH_BYTES = 4 << 20;

  private final Runnable release;
  private final PadMaker maker;
  private final int batch;

  BulkPadMaker(ClientFolder model, PadPlan plan, @Nullable Endpoint provider) {
    batch = Math.clamp(BATCH_BYTES / plan.padBytes(), 1, model.manifest().maxBatch());
    if (provider == null) {
      Graphs device = GraphRuntime.find().open(model::graph, GraphRuntime.DEFAULT_THREADS);
      release = device::close;
      maker = new PadMaker(plan, device);
      return;
    }
    HttpBackend http =
        new HttpBackend(provider, model.manifest(), HttpBackend.DEFAULT_TIMEOUT, new Meter());
    release = http::close;
    try {
      Faults.run(http::requireModel);
      maker = PadMaker.checking(model, plan, new CheckedBackend(http, model.manifest()));
    } catch (RuntimeException e) {
      http.close();
      throw e;
    }
  }

  /** Gives {@code count} new pads, one after another. */
  Supplier<byte[]> stream(int count) {
    Deque<SeededPad> ready = new ArrayDeque<>();
    AtomicInteger left = new AtomicInteger(count);
    return () -> {
      if (ready.isEmpty()) {
        ready.addAll(maker.make(Math.min(batch, left.getAndAdd(-batch))));
      }
      return ready.remove().bytes();
    };
  }

  @Override
  public void close() {
    release.run();
  }
}
