package dev.blindfold.client.internal.stock;

import dev.blindfold.client.internal.StockFault;
import dev.blindfold.client.internal.pad.PadPlan;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.Scratch;
import dev.blindfold.core.crypto.Keystream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The blocks of pads for one model. A block appears whole, by a rename, or not at all. */
public final class BlockStore {
  /** The most pads that one call adds. */
  public static final int MAX_COUNT = Handover.MAX_PADS;

  private static final long BLOCK_BYTES = 64 << 20;
  private static final String DRAFT = "draft-";
  private static final Duration ABANDONED = Duration.ofDays(1);
  private static final Pattern MODEL = Pattern.compile("[0-9a-f]{64}");
  private static final Pattern BLOCK = Pattern.compile("[0-9a-f]{48}");

  private final SecureRandom random = new SecureRandom();
  private final StateFolder state;
  private final String model;
  private final int[] offsets;
  private final int padBytes;
  private final Path folder;
  private final AtomicBoolean notedMove = new AtomicBoolean();

  /** The store for the model with this checksum. */
  public BlockStore(StateFolder state, String model, PadPlan plan) {
    this.state = state;
    this.model = model;
    this.offsets = plan.padOffsets();
    this.padBytes = offsets[offsets.length - 1];
    this.folder = state.resolve(model);
  }

  public Path folder() {
    return folder;
  }

  /** How many pads are unclaimed, by the host names and addresses of their provider. */
  public Map<List<String>, Long> unclaimed() {
    return unclaimedUntil(provider -> false);
  }

  /** The same, but it stops counting at the first pads of a provider that is {@code enough}. */
  Map<List<String>, Long> unclaimedUntil(Predicate<List<String>> enough) {
    Map<List<String>, Long> counts = new HashMap<>();
    try {
      for (Path path : blocks()) {
        try (Block block = open(path)) {
          long count = block == null ? 0 : block.unclaimed().size();
          if (block != null && count > 0) {
            counts.merge(block.file().header().provider(), count, Long::sum);
            if (enough.test(block.file().header().provider())) {
              break;
            }
          }
        }
      }
    } catch (IOException e) {
      throw state.failure(e);
    }
    return counts;
  }

  /** Refuses pads that would not fit, before any is made. */
  public void requireRoom(int count) {
    try {
      SafeFiles.requireRoom(state.createFolder(folder), (long) count * padBytes);
    } catch (IOException e) {
      throw state.failure(e);
    }
  }

  /**
   * Stores {@code count} pads, each block as soon as it is full and while more are {@code wanted}.
   */
  public void add(List<String> provider, int count, Supplier<byte[]> pads, BooleanSupplier wanted) {
    for (int left = count; left > 0 && wanted.getAsBoolean(); left -= blockSize()) {
      store(provider, Math.min(left, blockSize()), pads, () -> {});
    }
  }

  /** Stores all of a hand-over's pads or none, and never those of a file that it has had before. */
  public void receive(Handover.Reader file, Receipts receipts, Supplier<byte[]> pads) {
    receipts.requireNew(file);
    requireRoom(file.contents().count());
    // The receipt is on the disk before the first pad can be seen. A crash in between loses pads,
    // safely.
    store(file.contents().provider(), file.contents().count(), pads, () -> receipts.add(file));
  }

  /**
   * Binds all that the first release stored, for every model, so that no later copy is adopted too.
   */
  public static void adoptOnce(StateFolder state) {
    if (!Files.exists(state.root()) || DeviceKey.isBound(state)) {
      return;
    }
    try {
      for (String model : StateFolder.names(state.root())) {
        for (Path block :
            MODEL.matcher(model).matches() ? blocks(state.resolve(model)) : List.<Path>of()) {
          try {
            new Block(state, block).close();
          } catch (BlockFile.Damage | Block.Moved | NoSuchFileException e) {
            // Its own model's store reports it.
          }
        }
      }
    } catch (IOException e) {
      throw state.failure(e);
    }
    DeviceKey.of(state);
  }

  private void store(
      List<String> provider, int count, Supplier<byte[]> pads, StateFolder.Work beforePublishing) {
    try (Scratch scratch = Scratch.at(folder.resolve(DRAFT + newId()))) {
      Path drafts = scratch.path();
      List<String> ids = new ArrayList<>();
      for (int left = count; left > 0; left -= blockSize()) {
        String id = newId();
        Path draft = Scratch.uninterrupted(() -> state.createFolder(drafts.resolve(id)));
        new Origin(state, draft, id).mark();
        try (FileChannel out = state.createFile(draft.resolve(BlockFile.NAME))) {
          BlockFile.write(
              out,
              BlockFile.Header.of(model, id, provider, Math.min(left, blockSize()), padBytes),
              pads);
        }
        state.sync(draft, List.of());
        ids.add(id);
      }
      Scratch.uninterrupted(() -> {
        beforePublishing.run();
        for (String id : ids) {
          Files.move(drafts.resolve(id), folder.resolve(id), StandardCopyOption.ATOMIC_MOVE);
        }
        state.sync(folder, List.of());
        return ids;
      });
    } catch (IOException e) {
      throw state.failure(e);
    }
  }

  /** The blocks' folders, oldest first. It clears away the drafts that a crash left. */
  List<Path> blocks() throws IOException {
    return blocks(folder);
  }

  private static List<Path> blocks(Path folder) throws IOException {
    List<Path> blocks = new ArrayList<>();
    for (String name : StateFolder.names(folder)) {
      if (BLOCK.matcher(name).matches()) {
        blocks.add(folder.resolve(name));
      } else if (name.startsWith(DRAFT)
          && name.compareTo(DRAFT + timeOf(Instant.now().minus(ABANDONED))) < 0) {
        SafeFiles.deleteTree(folder.resolve(name));
      }
    }
    return blocks;
  }

  /**
   * Null if the block is gone or has moved. A damaged one is removed, so that it fails only once.
   */
  @Nullable Block open(Path path) throws IOException {
    try {
      Block block = new Block(state, path);
      if (!block.file().header().model().equals(model)
          || block.file().header().padBytes() != padBytes) {
        block.close();
        throw new BlockFile.Damage();
      }
      return block;
    } catch (NoSuchFileException e) {
      Block.remove(state, path);
      return null;
    } catch (Block.Moved e) {
      discardMoved(path);
      return null;
    } catch (BlockFile.Damage e) {
      throw failure(path, e);
    }
  }

  void discardMoved(Path block) throws IOException {
    Block.remove(state, block);
    if (!notedMove.getAndSet(true)) {
      state.note(
          "Pads in "
              + state.root()
              + " were copied, moved or restored, so they are discarded: a pad that is spent twice"
              + " gives its inputs away.");
    }
  }

  /** Explains a failure in a block, and discards the block if it is damaged. */
  StockFault failure(Path block, IOException cause) {
    if (!(cause instanceof BlockFile.Damage)) {
      return state.failure(cause);
    }
    try {
      Block.remove(state, block);
    } catch (IOException e) {
      return state.failure(e);
    }
    return new StockFault(
        "a file of pads was damaged, so its pads have been discarded: "
            + block.resolve(BlockFile.NAME),
        cause);
  }

  StateFolder state() {
    return state;
  }

  int[] offsets() {
    return offsets;
  }

  private int blockSize() {
    return Math.clamp(BLOCK_BYTES / padBytes, 1, BlockFile.MAX_PADS);
  }

  private String newId() {
    return timeOf(Instant.now()) + HexFormat.of().formatHex(Keystream.newSeed(random), 0, 16);
  }

  private static String timeOf(Instant instant) {
    return HexFormat.of().toHexDigits(instant.toEpochMilli());
  }
}
