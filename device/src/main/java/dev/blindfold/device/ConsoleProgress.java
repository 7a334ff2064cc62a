package dev.blindfold.device;

import dev.blindfold.core.Progress;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/**
 * Progress on standard error: a bar that redraws itself on a terminal, and a line now and then in a
 * log.
 */
final class ConsoleProgress implements Progress {
  private static final int WIDTH = 24;

  private final PrintWriter err;
  private final boolean terminal = Boolean.getBoolean("blindfold.terminal");
  private final long interval = TimeUnit.MILLISECONDS.toNanos(terminal ? 200 : 30_000);
  private String task = "";
  private long started;
  private long doneAtStart;
  private long shown;

  ConsoleProgress(PrintWriter err) {
    this.err = err;
  }

  @Override
  public synchronized void update(String name, long done, long total) {
    long now = System.nanoTime();
    if (done >= total) {
      erase();
      task = "";
    } else if (!name.equals(task)) {
      task = name;
      started = now;
      shown = now;
      doneAtStart = done;
    } else if (now - shown >= interval && done > doneAtStart) {
      shown = now;
      long left = Math.round((now - started) / 1e9 * (total - done) / (done - doneAtStart));
      int filled = (int) (WIDTH * done / total);
      erase();
      err.printf(
          Locale.ROOT,
          "%s [%s%s] %d%%, %d:%02d left%s",
          Text.safe(name),
          "#".repeat(filled),
          "-".repeat(WIDTH - filled),
          100 * done / total,
          left / 60,
          left % 60,
          terminal ? "" : System.lineSeparator());
      err.flush();
    }
  }

  @Override
  public synchronized void note(String line) {
    erase();
    err.println(Text.safe(line));
  }

  private void erase() {
    if (terminal) {
      err.print("\r\u001b[K");
      err.flush();
    }
  }
}
