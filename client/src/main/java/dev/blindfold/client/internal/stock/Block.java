package dev.blindfold.client.internal.stock;

import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A folder with a file of pads and, for each pad that is claimed, an empty file named by its
 * number. Whoever creates that marker owns the pad.
 */
final class Block implements AutoCloseable {
  private final StateFolder state;
  private final Path folder;
  private final BlockFile file;
  private final Origin origin;

  /** It was copied or restored, so its pads may have been spent elsewhere. */
  static final class Moved extends IOException {}

  Block(StateFolder state, Path folder) throws IOException {
    this.state = state;
    this.folder = folder;
    this.file = new BlockFile(folder);
    this.origin = new Origin(state, folder, file.header().id());
    try {
      if (file.isUnbound()) {
        state.exclusively(this::adopt);
      }
      requireUnmoved(origin.holds());
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  /**
   * Binds a block of the first release to where it is. One that turns up again has been restored.
   */
  private void adopt() throws IOException {
    try (BlockFile now = new BlockFile(folder)) {
      Path adopted = state.resolve("adopted").resolve(now.header().id());
      if (now.isUnbound()) {
        if (Files.exists(adopted)) {
          throw new Moved();
        }
        origin.mark();
        now.declareBound();
        state.record(adopted);
      }
    }
  }

  private void requireUnmoved(boolean originHolds) throws IOException {
    if (!originHolds) {
      requirePresent();
      throw new Moved();
    }
  }

  /** Removal deletes the pads before anything else. */
  private void requirePresent() throws IOException {
    Files.size(folder.resolve(BlockFile.NAME));
  }

  BlockFile file() {
    return file;
  }

  Path folder() {
    return folder;
  }

  /** The pads without a marker; none once the block has been removed. */
  List<Integer> unclaimed() throws IOException {
    Set<String> names = StateFolder.names(folder);
    return !names.contains(BlockFile.NAME)
        ? List.of()
        : IntStream.range(0, file.header().count())
            .filter(index -> !names.contains(Integer.toString(index)))
            .boxed()
            .toList();
  }

  /** Claims up to {@code most} of the candidates, and returns once the claims are on the disk. */
  List<Integer> claim(Deque<Integer> candidates, int most) throws IOException {
    try {
      requireUnmoved(origin.holds());
    } catch (NoSuchFileException removed) {
      candidates.clear();
    }
    List<Integer> won = new ArrayList<>();
    while (won.size() < most && !candidates.isEmpty()) {
      Integer index = candidates.remove();
      try {
        state.createFile(marker(index)).close();
        // If the pads are still here, no marker has been removed, so this one is the first.
        requirePresent();
        won.add(index);
      } catch (FileAlreadyExistsException taken) {
        // Another process was quicker.
      } catch (NoSuchFileException removed) {
        candidates.clear();
      }
    }
    try {
      if (!won.isEmpty()) {
        requireUnmoved(origin.advance());
        state.sync(folder, won.stream().map(this::marker).toList());
      }
    } catch (NoSuchFileException removed) {
      // Whoever removed the block synced that first, so its pads cannot come back either.
    }
    return won;
  }

  /** Returns a pad whose seed was never read. */
  void giveBack(int index) throws IOException {
    Files.deleteIfExists(marker(index));
  }

  /** Processes that have the block open can still read the pads that they claimed. */
  static void remove(StateFolder state, Path folder) throws IOException {
    try {
      Files.deleteIfExists(folder.resolve(BlockFile.NAME));
      state.sync(folder, List.of());
      Origin.unmark(folder);
      for (String name : StateFolder.names(folder)) {
        Files.deleteIfExists(folder.resolve(name));
      }
      Files.deleteIfExists(folder);
    } catch (NoSuchFileException | DirectoryNotEmptyException raced) {
      // Another process is removing it too, or has just marked a pad in vain. The next look clears
      // it.
    }
  }

  private Path marker(int index) {
    return folder.resolve(Integer.toString(index));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
