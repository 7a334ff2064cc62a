package dev.blindfold.client.internal.stock;

import static java.util.Objects.requireNonNull;

import dev.blindfold.client.internal.StockFault;
import dev.blindfold.core.BlindfoldException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The folder of all pads, the device's key and its receipts, which only its owner may enter. */
public final class StateFolder {
  private final Path root;
  private final boolean posix;
  private final Consumer<String> notices;
  private final Path machineId;
  private volatile @Nullable String place;

  /** Work on files. */
  interface Work {
    void run() throws IOException;
  }

  /** Creates nothing until something is stored. */
  public StateFolder(Path state, Consumer<String> notices) {
    this(state, notices, Path.of("/etc/machine-id"));
  }

  StateFolder(Path state, Consumer<String> notices, Path machineId) {
    this.notices = notices;
    this.machineId = machineId;
    root = state.toAbsolutePath().resolve("pads");
    posix = root.getFileSystem().supportedFileAttributeViews().contains("posix");
    if (Files.exists(root)) {
      try {
        requirePrivate();
      } catch (IOException e) {
        throw failure(e);
      }
    }
  }

  Path root() {
    return root;
  }

  void note(String line) {
    notices.accept(line);
  }

  /** The machine and the folder's real path. A host name would change with the network. */
  String place() throws IOException {
    String known = place;
    if (known == null) {
      known = machine() + "\n" + root.toRealPath();
      place = known;
    }
    return known;
  }

  private String machine() throws IOException {
    // Where /etc is read-only, systemd mounts a new id over it at every boot.
    Path ofThisBoot = Path.of("/run/machine-id");
    if (!Files.isReadable(machineId)
        || (Files.exists(ofThisBoot) && Files.isSameFile(machineId, ofThisBoot))) {
      return Objects.requireNonNullElse(System.getenv("COMPUTERNAME"), "");
    }
    return Files.readString(machineId).strip();
  }

  /** Runs rare work while no other thread or process runs any. It cannot be nested. */
  void exclusively(Work work) throws IOException {
    // A file's lock belongs to the whole process.
    synchronized (StateFolder.class) {
      try (FileChannel lock =
          FileChannel.open(
              createFolder(root).resolve("lock"),
              Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
              only("rw-------"))) {
        lock.lock();
        work.run();
      }
    }
  }

  /** Creates a file whose name is the record, and outlasts a crash. Tools may skip an empty one. */
  void record(Path file) throws IOException {
    Path folder = createFolder(requireNonNull(file.getParent()));
    if (!Files.exists(file)) {
      try (FileChannel out = createFile(file)) {
        out.write(ByteBuffer.wrap(new byte[] {'\n'}));
      }
    }
    sync(folder, List.of(file));
  }

  Path resolve(String name) {
    return root.resolve(name);
  }

  /** Creates the root or a folder within it, if need be, so that it outlasts a crash. */
  Path createFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Path parent = requireNonNull(folder.getParent());
      if (folder.equals(root)) {
        Files.createDirectories(parent);
      } else {
        createFolder(parent);
      }
      Files.createDirectories(folder, only("rwx------"));
      if (folder.equals(root)) {
        requirePrivate();
      }
      sync(parent, List.of());
    }
    return folder;
  }

  /** Creates a file, and fails if it exists, whoever else tries at the same moment. */
  FileChannel createFile(Path file) throws IOException {
    return FileChannel.open(
        file, Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE), only("rw-------"));
  }

  /** Returns once the names of a folder's {@code newFiles} are on the disk. */
  void sync(Path folder, List<Path> newFiles) throws IOException {
    // Windows cannot open a folder, and flushes a file's name with the file.
    for (Path path : posix ? List.of(folder) : newFiles) {
      try (FileChannel channel =
          FileChannel.open(path, posix ? StandardOpenOption.READ : StandardOpenOption.WRITE)) {
        channel.force(true);
      }
    }
  }

  StockFault failure(IOException cause) {
    return new StockFault(
        "cannot use the stock of pads in " + root + ": " + BlindfoldException.reason(cause), cause);
  }

  /** Whoever can read a pad can read its input, and whoever can plant one can too. */
  private void requirePrivate() throws IOException {
    if (!posix) {
      return;
    }
    if (!PosixFilePermissions.toString(Files.getPosixFilePermissions(root)).endsWith("------")) {
      throw new IOException("others can enter it, so its pads may be known; remove it");
    }
    Path mine = Files.createTempFile(root, "owner", null);
    try {
      if (!Files.getOwner(mine).equals(Files.getOwner(root))) {
        throw new IOException("it belongs to another user");
      }
    } finally {
      Files.delete(mine);
    }
  }

  private FileAttribute<?>[] only(String permissions) {
    return posix
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
        }
        : new FileAttribute<?>[0];
  }

  /** A folder's entries in order; none if it does not exist. */
  static Set<String> names(Path folder) throws IOException {
    Set<String> names = new TreeSet<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      entries.forEach(entry -> names.add(entry.getFileName().toString()));
    } catch (NoSuchFileException e) {
      return Set.of();
    }
    return names;
  }
}
