package dev.blindfold.core;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** Writes that either happen whole or leave things as they were. */
public final class SafeFiles {
  private SafeFiles() {}

  /** Creates or replaces one file. */
  public static void replace(Path file, byte[] content) {
    replaceTogether(Map.of(file, content));
  }

  /** Creates or replaces files that belong together: none changes until all have found room. */
  public static void replaceTogether(Map<Path, byte[]> files) {
    Map<Path, Scratch> drafts = new HashMap<>();
    try {
      for (Map.Entry<Path, byte[]> file : files.entrySet()) {
        Scratch draft =
            Scratch.at(file.getKey().resolveSibling(file.getKey().getFileName() + ".partial"));
        drafts.put(file.getKey(), draft);
        writing(
            file.getKey(),
            () -> {
              Files.deleteIfExists(draft.path());
              writeSynced(draft.path(), file.getValue());
              return draft;
            });
      }
      Scratch.uninterrupted(() -> {
        drafts.forEach((file, draft) ->
            writing(file, () -> Files.move(draft.path(), file, StandardCopyOption.ATOMIC_MOVE)));
        return drafts;
      });
    } finally {
      drafts.values().forEach(Scratch::close);
    }
  }

  private static void writing(Path file, Scratch.Step<?, IOException> step) {
    try {
      Scratch.uninterrupted(step);
    } catch (IOException e) {
      throw unwritable(file, e);
    }
  }

  /** Writes a file's contents. */
  @FunctionalInterface
  public interface Contents {
    void writeTo(OutputStream out) throws IOException;
  }

  /**
   * Refuses a place where {@link #create} would fail for a file of this size. Call it before long
   * work.
   */
  public static void requireNew(Path file, long bytes) {
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw new BadInputException(file + " already exists; choose another name or remove it");
    }
    requireFree(file);
    try {
      requireRoom(parent(file), bytes);
    } catch (IOException e) {
      throw unwritable(file, e);
    }
  }

  /** Fails if the disk that holds {@code folder} has no room for {@code bytes}. */
  public static void requireRoom(Path folder, long bytes) throws IOException {
    long free = Files.getFileStore(folder).getUsableSpace();
    if (bytes > free) {
      throw new IOException(
          String.format(
              Locale.ROOT,
              "the disk is too full: %,.1f MB are needed and %,.1f are free",
              bytes / 1e6,
              free / 1e6));
    }
  }

  /** Creates a file of any size. It never replaces one. */
  public static void create(Path file, Contents contents) {
    create(file, contents, new FileAttribute<?>[0]);
  }

  /**
   * Creates a file that only its owner may read, where the file system can say so. It never
   * replaces one.
   */
  public static void createPrivate(Path file, byte[] content) {
    requireNew(file, content.length);
    boolean posix = file.getFileSystem().supportedFileAttributeViews().contains("posix");
    create(
        file,
        out -> out.write(content),
        posix
            ? new FileAttribute<?>[] {
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
            }
            : new FileAttribute<?>[0]);
  }

  private static void create(Path file, Contents contents, FileAttribute<?>[] attributes) {
    try (Scratch draft = draftBeside(file);
        FileChannel channel =
            Scratch.uninterrupted(() ->
                FileChannel.open(
                    draft.path(),
                    Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
                    attributes))) {
      OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
      contents.writeTo(out);
      out.flush();
      channel.force(true);
      Files.move(draft.path(), file);
    } catch (IOException e) {
      throw unwritable(file, e);
    }
  }

  /**
   * Writes all that remains, in slices, because the JDK keeps a native copy as large as the largest
   * write.
   */
  public static void write(FileChannel channel, ByteBuffer bytes) throws IOException {
    for (int at = bytes.position(); at < bytes.limit(); ) {
      at += channel.write(bytes.slice(at, Math.min(1 << 20, bytes.limit() - at)));
    }
  }

  /** Refuses a place where {@link #createFolder} would fail. Call it before long work. */
  public static void requireFree(Path folder) {
    try {
      if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS) && !isEmptyFolder(folder)) {
        throw new BadInputException(folder + " already exists; choose another name or remove it");
      }
      Files.createDirectories(parent(folder));
      try (Scratch probe = draftBeside(folder)) {
        Scratch.uninterrupted(() -> Files.createFile(probe.path()));
      }
    } catch (IOException e) {
      throw new BadInputException(
          "cannot write " + folder + ": " + BlindfoldException.reason(e), e);
    }
  }

  /** Creates a folder of files, given by relative path. It never replaces one that has contents. */
  public static void createFolder(Path folder, Map<String, byte[]> files) {
    requireFree(folder);
    try (Scratch draft = draftBeside(folder)) {
      Scratch.uninterrupted(() -> {
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
          writeSynced(draft.path().resolve(file.getKey()), file.getValue());
        }
        Files.deleteIfExists(folder);
        return Files.move(draft.path(), folder, StandardCopyOption.ATOMIC_MOVE);
      });
    } catch (IOException e) {
      throw unwritable(folder, e);
    }
  }

  /** Deletes a folder that we made, without following links. */
  public static void deleteTree(Path folder) throws IOException {
    Scratch.deleteTree(folder);
  }

  /** A hidden, unused name from which one rename reaches {@code target}. */
  public static Scratch draftBeside(Path target) {
    return Scratch.at(parent(target).resolve(".blindfold-" + UUID.randomUUID()));
  }

  public static boolean isEmptyFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
      return false;
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.findAny().isEmpty();
    }
  }

  private static void writeSynced(Path file, byte[] content) throws IOException {
    Files.createDirectories(parent(file));
    try (FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      write(channel, ByteBuffer.wrap(content));
      channel.force(true);
    }
  }

  private static Path parent(Path path) {
    return requireNonNull(path.toAbsolutePath().normalize().getParent());
  }

  private static BlindfoldException unwritable(Path path, IOException e) {
    return new BlindfoldException("cannot write " + path + ": " + BlindfoldException.reason(e), e);
  }
}
