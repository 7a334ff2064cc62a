package dev.blindfold.device;

import static java.util.Objects.requireNonNullElse;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.Scratch;
import dev.blindfold.core.Sha256;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps two commands from writing to one place. The lock is the operating system's, so it ends with
 * its process; the file that a killed holder leaves is taken over and removed by the next.
 */
final class OutputLock implements AutoCloseable {
  /** Closing any channel to a file drops the process's lock on it, so none is opened twice. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final FileChannel channel;
  private final Scratch file;

  private OutputLock(FileChannel channel, Scratch file) {
    this.channel = channel;
    this.file = file;
  }

  /** Takes the lock for {@code out}, which need not exist yet, or refuses. */
  static OutputLock on(Path out) {
    try {
      Path file = fileFor(out);
      Optional<OutputLock> lock = Optional.empty();
      if (HELD.add(file)) {
        try {
          lock = Scratch.uninterrupted(() -> tryLock(file));
        } finally {
          if (lock.isEmpty()) {
            HELD.remove(file);
          }
        }
      }
      return lock.orElseThrow(() ->
          new BadInputException(
              "another command is writing to " + out + "; wait for it, or choose another --out"));
    } catch (IOException e) {
      throw new BadInputException("cannot write " + out + ": " + BlindfoldException.reason(e), e);
    }
  }

  /** Beside the output, which appears by a rename; inside it where only that can be written. */
  private static Path fileFor(Path out) throws IOException {
    Path place = Files.exists(out) ? out.toRealPath() : out.toAbsolutePath().normalize();
    Path parent = requireNonNullElse(place.getParent(), place);
    if (!Files.isDirectory(parent)) {
      Files.createDirectories(parent);
    }
    String name =
        ".blindfold-" + Sha256.of(String.valueOf(place.getFileName())).substring(0, 16) + ".lock";
    boolean inside =
        !Files.isWritable(parent) && Files.isDirectory(place) && !SafeFiles.isEmptyFolder(place);
    return (inside ? place : parent).toRealPath().resolve(name);
  }

  private static Optional<OutputLock> tryLock(Path file) throws IOException {
    while (true) {
      Optional<Object> before = identity(file);
      FileChannel channel =
          FileChannel.open(
              file, StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
      boolean held = false;
      try {
        if (channel.tryLock() == null) {
          return Optional.empty();
        }
        // The last holder may have deleted this file since it was opened, and a third made another.
        held = before.isPresent() && before.equals(identity(file));
        if (held) {
          return Optional.of(new OutputLock(channel, Scratch.at(file)));
        }
      } finally {
        if (!held) {
          channel.close();
        }
      }
    }
  }

  private static Optional<Object> identity(Path file) throws IOException {
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      return Optional.of(requireNonNullElse(attributes.fileKey(), attributes.creationTime()));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      file.close();
    } finally {
      HELD.remove(file.path());
    }
  }
}
