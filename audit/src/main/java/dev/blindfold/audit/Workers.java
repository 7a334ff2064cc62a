package dev.blindfold.audit;

import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Need;
import dev.blindfold.audit.attack.Signal;
import dev.blindfold.audit.attack.View;
import dev.blindfold.train.net.TorchThreads;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.bytedeco.pytorch.global.torch;

/**
 * Decides how an audit uses the processor's cores. On little data a training step is too short to
 * share out, so each core takes whole attacks instead.
 */
final class Workers implements AutoCloseable {
  /** The most values in the attacker's training inputs that count as little: 1,300 of MNIST's. */
  private static final long LITTLE_DATA = 1 << 20;

  /** Each attack in progress holds its own networks and signals. */
  private static final int MOST_AT_ONCE = 8;

  private final TorchThreads threads;
  private final boolean sideBySide;

  Workers(Knowledge known) {
    Signal values =
        known.has(Need.INPUTS) ? known.images() : known.rehearsal().queries().signal(View.RECEIVED);
    sideBySide = (long) known.examples().size() * values.length() <= LITTLE_DATA;
    threads = TorchThreads.oneIf(sideBySide);
  }

  /** The results are in the order of the jobs. */
  <T> List<T> run(List<Supplier<T>> jobs) {
    if (!sideBySide) {
      return jobs.stream().map(Supplier::get).toList();
    }
    // Threads of their own: in the common pool, a job could start inside another's NoGradGuard.
    try (ExecutorService pool =
        Executors.newFixedThreadPool(
            Math.min(MOST_AT_ONCE, Runtime.getRuntime().availableProcessors()))) {
      // A scheme's own attacks come last and take longest, so they start first.
      List<CompletableFuture<T>> started =
          jobs.reversed().stream()
              .map(job -> CompletableFuture.supplyAsync(() -> alone(job), pool))
              .toList();
      return started.reversed().stream().map(CompletableFuture::join).toList();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e;
    }
  }

  private static <T> T alone(Supplier<T> job) {
    // OpenMP keeps this number for each thread, and asking libtorch for it hands it down.
    torch.get_num_threads();
    return job.get();
  }

  @Override
  public void close() {
    threads.close();
  }
}
