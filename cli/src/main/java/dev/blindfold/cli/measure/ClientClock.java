package dev.blindfold.cli.measure;

import com.sun.management.OperatingSystemMXBean;
import dev.blindfold.core.Backend;
import dev.blindfold.core.LocalRoles;
import dev.blindfold.core.TensorData;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;

/**
 * The client's processor time: that of the whole process, collector and compiler included. With the
 * server in the same process it is that of Java's own threads, outside their calls to the server.
 */
public final class ClientClock {
  private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
  private final OperatingSystemMXBean process =
      (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
  private boolean embedded;
  private long excluded;

  public Backend excluding(Backend server) {
    embedded = true;
    return (graph, input) -> {
      long start = threads.getCurrentThreadCpuTime();
      TensorData output = server.run(graph, input);
      excluded += threads.getCurrentThreadCpuTime() - start;
      return output;
    };
  }

  /** The calling thread's time, which is precise. */
  long threadNanos() {
    return threads.getCurrentThreadCpuTime() - excluded;
  }

  /** The other threads' time. The system counts a process's only in ticks of some milliseconds. */
  long otherNanos() {
    long all =
        embedded
            ? Arrays.stream(threads.getThreadInfo(threads.getAllThreadIds()))
                .filter(thread ->
                    thread != null && !thread.getThreadName().startsWith(LocalRoles.THREADS))
                .mapToLong(thread -> threads.getThreadCpuTime(thread.getThreadId()))
                .filter(nanos -> nanos > 0)
                .sum()
            : process.getProcessCpuTime();
    return all - threads.getCurrentThreadCpuTime();
  }
}
