package dev.blindfold.client.internal.stock;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.blindfold.core.Sha256;
import java.io.IOException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tells a folder from any copy of it, and from any earlier state of it that was restored.
 *
 * <p>The folder holds a mark: a subfolder named by a hash of its own birth time, of the inode and
 * birth time of a file in it, and of the machine and path. No copy has all of those, and a folder
 * cannot be hard-linked. The end of the name changes whenever something is spent. So even a restore
 * that overwrites files in place must create the earlier mark anew, and that is a copy.
 */
final class Origin {
  private static final String PREFIX = "origin-";
  private static final String FILE = "inode";

  /** A listing can miss a mark that another process is renaming. */
  private static final int LISTINGS = 3;

  private final StateFolder state;
  private final Path folder;
  private final String subject;

  /** The {@code subject} names what the mark vouches for, so that it fits nothing else. */
  Origin(StateFolder state, Path folder, String subject) {
    this.state = state;
    this.folder = folder;
    this.subject = subject;
  }

  /** Declares that the folder belongs here as it is now. Nobody else may be using its mark. */
  void mark() throws IOException {
    unmark(folder);
    Path draft = state.createFolder(folder.resolve(PREFIX + "draft"));
    state.createFile(draft.resolve(FILE)).close();
    state.sync(draft, List.of(draft.resolve(FILE)));
    Files.move(draft, withNewEnd(start(draft)), StandardCopyOption.ATOMIC_MOVE);
    state.sync(folder, List.of());
  }

  boolean holds() throws IOException {
    return find() != null;
  }

  /**
   * Makes every earlier state of the folder unrestorable, and says whether the mark still holds.
   */
  boolean advance() throws IOException {
    for (Path mark = find(); mark != null; mark = find()) {
      try {
        String name = mark.getFileName().toString();
        Files.move(
            mark,
            withNewEnd(name.substring(0, name.lastIndexOf('-') + 1)),
            StandardCopyOption.ATOMIC_MOVE);
        return holds();
      } catch (NoSuchFileException renamed) {
        // Another process was quicker.
      } catch (AtomicMoveNotSupportedException e) {
        // It lies in a container's image, which other containers start from too.
        return false;
      }
    }
    return false;
  }

  static void unmark(Path folder) throws IOException {
    for (Path mark : marks(folder)) {
      Files.deleteIfExists(mark.resolve(FILE));
      Files.deleteIfExists(mark);
    }
  }

  /** The mark, if there is one and none is a copy. */
  private @Nullable Path find() throws IOException {
    for (int empty = 0; empty < LISTINGS; ) {
      List<Path> marks = marks(folder);
      empty += marks.isEmpty() ? 1 : 0;
      Path found = null;
      for (Path mark : marks) {
        try {
          if (!mark.getFileName().toString().startsWith(start(mark))) {
            return null;
          }
          found = mark;
        } catch (NoSuchFileException e) {
          // No name comes back after a rename, so a mark that is still here has lost its file.
          if (Files.exists(mark, NOFOLLOW_LINKS)) {
            return null;
          }
        }
      }
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private static List<Path> marks(Path folder) throws IOException {
    return StateFolder.names(folder).stream()
        .filter(name -> name.startsWith(PREFIX))
        .map(folder::resolve)
        .toList();
  }

  /** It leaves out what a reboot can change: device numbers, and on an overlay a folder's inode. */
  private String start(Path mark) throws IOException {
    Path file = mark.resolve(FILE);
    boolean unix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
    Object inode = unix ? Files.getAttribute(file, "unix:ino", NOFOLLOW_LINKS) : "";
    String facts =
        String.join("\n", state.place(), subject, inode.toString(), birth(mark), birth(file));
    return PREFIX + Sha256.of(facts).substring(0, 32) + "-";
  }

  private static String birth(Path path) throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS)
        .creationTime()
        .toInstant()
        .toString();
  }

  private Path withNewEnd(String start) {
    return folder.resolve(start + UUID.randomUUID().toString().replace("-", ""));
  }
}
