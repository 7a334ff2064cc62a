package dev.blindfold.server;

import dev.blindfold.core.Backend;
import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.model.GraphSpec;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Executor;

/**
 * Runs requests, a few at a time. One that finds a free slot runs at once on its own thread. Those
 * that have to wait are joined with others for the same graph, so batching never adds a delay.
 */
final class Batcher {
  /** Past this, a batch leaves the processor's cache and gains nothing. */
  private static final long JOINED_BYTES = 512 << 10;

  private final Backend backend;
  private final Executor executor;
  private final Metrics metrics;
  private final Deque<Job> waiting = new ArrayDeque<>();
  private int freeSlots;

  /** One client's request. */
  interface Job {
    GraphSpec graph();

    TensorData input();

    boolean isOverdue();

    /** Neither of these may block or throw. */
    void succeed(TensorData output);

    void fail(Refusal refusal);
  }

  /** The {@code backend} takes served names. */
  Batcher(Backend backend, int slots, Executor executor, Metrics metrics) {
    this.backend = backend;
    this.freeSlots = slots;
    this.executor = executor;
    this.metrics = metrics;
  }

  void submit(Job job) {
    synchronized (this) {
      if (freeSlots == 0) {
        waiting.add(job);
        return;
      }
      freeSlots--;
    }
    work(List.of(job));
  }

  private void work(List<Job> batch) {
    List<Runnable> replies = new ArrayList<>();
    try {
      List<Job> live = new ArrayList<>();
      for (Job job : batch) {
        if (job.isOverdue()) {
          replies.add(() -> job.fail(new Refusal(503, "the request waited too long")));
        } else {
          live.add(job);
        }
      }
      if (!live.isEmpty()) {
        run(live, replies);
      }
    } finally {
      List<Job> next = next();
      if (!next.isEmpty()) {
        executor.execute(() -> work(next));
      }
    }
    replies.forEach(Runnable::run);
  }

  private void run(List<Job> jobs, List<Runnable> replies) {
    GraphSpec graph = jobs.get(0).graph();
    int items = jobs.stream().mapToInt(Batcher::items).sum();
    TensorData output;
    try {
      output = backend.run(graph.servedName(), joined(jobs, items));
      if (!graph.output().matches(output, items)) {
        throw new BlindfoldException("the graph's output does not have the shape in its manifest");
      }
    } catch (Refusal e) {
      jobs.forEach(job -> replies.add(() -> job.fail(e)));
      return;
    } catch (RuntimeException | OutOfMemoryError e) {
      if (jobs.size() == 1) {
        // ONNX Runtime's own message can quote the input.
        replies.add(() ->
            jobs.get(0)
                .fail(
                    new Refusal(
                        500,
                        e instanceof OutOfMemoryError
                            ? "the server ran out of memory"
                            : "the graph failed on this input")));
      } else {
        // One client's values must not fail another's request.
        jobs.forEach(job -> run(List.of(job), replies));
      }
      return;
    }
    metrics.batch(jobs.size(), items);
    int at = 0;
    for (Job job : jobs) {
      TensorData own = graph.output().items(output, at, items(job));
      replies.add(() -> job.succeed(own));
      at += items(job);
    }
  }

  private static TensorData joined(List<Job> jobs, int items) {
    if (jobs.size() == 1) {
      return jobs.get(0).input();
    }
    TensorData all = jobs.get(0).graph().input().zeros(items);
    ByteBuffer out = all.bytes();
    jobs.forEach(job -> out.put(job.input().bytes()));
    return all;
  }

  /** The oldest job and those that can join it; if there is none, the slot is free again. */
  private synchronized List<Job> next() {
    Job first = waiting.poll();
    if (first == null) {
      freeSlots++;
      return List.of();
    }
    GraphSpec graph = first.graph();
    long room =
        Math.min(
                graph.maxBatch(),
                JOINED_BYTES / Math.max(graph.input().bytes(), graph.output().bytes()))
            - items(first);
    List<Job> batch = new ArrayList<>(List.of(first));
    for (Iterator<Job> others = waiting.iterator(); room > 0 && others.hasNext(); ) {
      Job other = others.next();
      if (other.graph().equals(graph) && items(other) <= room) {
        room -= items(other);
        batch.add(other);
        others.remove();
      }
    }
    return batch;
  }

  private static int items(Job job) {
    return job.input().shape()[0];
  }
}
