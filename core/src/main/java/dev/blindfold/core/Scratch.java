package dev.blindfold.core;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Stream;

/**
 * A file or folder that must not outlive its work: closing deletes it, and so does Ctrl-C in a
 * program that has called {@link #cleanUpAtExit}.
 */
public final class Scratch implements AutoCloseable {
  private static final Set<Scratch> OPEN = ConcurrentHashMap.newKeySet();
  private static final ReadWriteLock EXIT = new ReentrantReadWriteLock(true);

  private final Path path;

  private Scratch(Path path) {
    this.path = path;
  }

  /** Work that may fail with {@code E}. */
  @FunctionalInterface
  public interface Step<T, E extends Exception> {
    T run() throws E;
  }

  /** Takes charge of {@code path}, which need not exist yet. */
  public static Scratch at(Path path) {
    return uninterrupted(() -> {
      Scratch scratch = new Scratch(path);
      OPEN.add(scratch);
      return scratch;
    });
  }

  /** A new temporary folder that only this user can read. */
  public static Scratch folder(String prefix) {
    try {
      return uninterrupted(() -> at(Files.createTempDirectory(prefix)));
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  /** The failure to report when the temporary folder is at fault. */
  public static BlindfoldException unusable(Throwable cause) {
    return new BlindfoldException(
        "cannot use the temporary folder "
            + System.getProperty("java.io.tmpdir")
            + ": "
            + BlindfoldException.reason(cause)
            + "; it must exist, have room and let programs run, so choose another with"
            + " -Djava.io.tmpdir",
        cause);
  }

  /**
   * Runs a short step that the clean-up waits for. Once the clean-up has begun, it waits for the
   * process's end instead.
   */
  public static <T, E extends Exception> T uninterrupted(Step<T, E> step) throws E {
    EXIT.readLock().lock();
    try {
      return step.run();
    } finally {
      EXIT.readLock().unlock();
    }
  }

  /**
   * For a program's {@code main}, and not for a library: no other shutdown hook can write with
   * {@link SafeFiles} afterwards.
   */
  public static void cleanUpAtExit() {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> {
              EXIT.writeLock().lock();
              OPEN.forEach(Scratch::close);
            }));
  }

  public Path path() {
    return path;
  }

  /** Leaves it where it is after all. */
  public void keep() {
    OPEN.remove(this);
  }

  /** Deletes what it can: failing to must not hide the outcome of the work. */
  @Override
  public synchronized void close() {
    // At Ctrl-C another thread may still be adding files, and Windows keeps those that are in use.
    for (int tries = 0; tries < 10 && OPEN.contains(this); tries++) {
      try {
        deleteTree(path);
        break;
      } catch (IOException | UncheckedIOException _) {
        LockSupport.parkNanos(1_000_000);
      }
    }
    keep();
  }

  static void deleteTree(Path folder) throws IOException {
    if (Files.exists(folder)) {
      try (Stream<Path> paths = Files.walk(folder)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(path);
        }
      }
    }
  }
}
