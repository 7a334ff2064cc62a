package dev.blindfold.client.internal.stock;

import static java.util.Objects.requireNonNull;

import dev.blindfold.client.internal.StockFault;
import dev.blindfold.client.internal.pad.Pad;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Hands out stored pads for one server. It claims more of them ahead the more it has handed out, so
 * that many share one sync, and gives the rest back when it closes. Thread-safe.
 */
public final class ClaimedPads implements AutoCloseable {
  /** The most pads that a crash wastes, beyond those in use. */
  private static final int MAX_AHEAD = 32;

  private final BlockStore store;
  private final @Nullable List<String> server;
  private final Deque<StoredPad> claimed = new ArrayDeque<>();
  private final Deque<Integer> candidates = new ArrayDeque<>();
  private final Map<Path, OpenBlock> openBlocks = new HashMap<>();
  private @Nullable OpenBlock current;
  private long handedOut;

  /** An open block, and how many reasons there are to keep it open. */
  private static final class OpenBlock {
    final Block block;
    int users;

    OpenBlock(Block block) {
      this.block = block;
    }
  }

  /**
   * Claims nothing yet.
   *
   * @param server its host names and addresses, or null if it could be anyone, in which case no
   *     provider's pad is spent
   */
  public ClaimedPads(BlockStore store, @Nullable List<String> server) {
    this.store = store;
    this.server = server;
  }

  /**
   * Whether pads from a provider with these host names and addresses may be spent at the server.
   */
  public boolean maySpend(List<String> provider) {
    return provider.isEmpty() || (server != null && Collections.disjoint(provider, server));
  }

  /** Whether there are pads in stock, but only ones that must not be spent at the server. */
  public boolean hasOnlyUnspendablePads() {
    Set<List<String>> providers = store.unclaimedUntil(this::maySpend).keySet();
    return !providers.isEmpty() && providers.stream().noneMatch(this::maySpend);
  }

  /** The pads that it could hand out. */
  public long available() {
    long unclaimed =
        store.unclaimed().entrySet().stream()
            .filter(entry -> maySpend(entry.getKey()))
            .mapToLong(Map.Entry::getValue)
            .sum();
    synchronized (this) {
      return unclaimed + claimed.size();
    }
  }

  /** Up to {@code most} pads, or none if there are fewer than {@code fewest}. */
  public synchronized List<Pad> take(int fewest, int most) {
    try {
      if (claimed.size() < most) {
        claim(most + (int) Math.min(MAX_AHEAD - 1, handedOut / 2));
      }
    } catch (IOException e) {
      throw store.state().failure(e);
    }
    List<Pad> pads = new ArrayList<>();
    int count = claimed.size() < fewest ? 0 : Math.min(most, claimed.size());
    while (pads.size() < count) {
      StoredPad pad = claimed.remove();
      pads.add(pad);
      try {
        pad.entry = pad.open.block.file().takeEntry(pad.index);
      } catch (IOException e) {
        pads.forEach(Pad::release);
        throw failure(pad.open, e);
      }
    }
    handedOut += count;
    return pads;
  }

  private void claim(int wanted) throws IOException {
    Iterator<Path> blocks = null;
    while (claimed.size() < wanted) {
      OpenBlock open = current;
      if (open != null && !candidates.isEmpty()) {
        claimFrom(open, wanted - claimed.size());
        continue;
      }
      leaveCurrent();
      blocks = blocks == null ? store.blocks().iterator() : blocks;
      if (!blocks.hasNext()) {
        return;
      }
      enter(blocks.next());
    }
  }

  private void claimFrom(OpenBlock open, int most) throws IOException {
    try {
      for (int index : open.block.claim(candidates, most)) {
        open.users++;
        claimed.add(new StoredPad(open, index));
      }
    } catch (Block.Moved e) {
      candidates.clear();
      store.discardMoved(open.block.folder());
    }
  }

  private void enter(Path path) throws IOException {
    OpenBlock open = openBlocks.get(path);
    if (open == null) {
      Block block = store.open(path);
      if (block == null) {
        return;
      }
      open = new OpenBlock(block);
      openBlocks.put(path, open);
    }
    open.users++;
    current = open;
    if (maySpend(open.block.file().header().provider())) {
      candidates.addAll(open.block.unclaimed());
    }
  }

  private void leaveCurrent() {
    OpenBlock open = current;
    current = null;
    candidates.clear();
    if (open != null) {
      drop(open);
    }
  }

  private synchronized void drop(OpenBlock open) {
    if (--open.users == 0) {
      openBlocks.remove(open.block.folder());
      try {
        open.block.close();
        if (open.block.unclaimed().isEmpty()) {
          Block.remove(store.state(), open.block.folder());
        }
      } catch (IOException e) {
        // Its pads are all marked, so it only takes up room until the next look.
      }
    }
  }

  private synchronized StockFault failure(OpenBlock open, IOException cause) {
    if (cause instanceof BlockFile.Damage) {
      List<StoredPad> lost = claimed.stream().filter(pad -> pad.open == open).toList();
      claimed.removeAll(lost);
      lost.forEach(Pad::release);
    }
    return store.failure(open.block.folder(), cause);
  }

  @Override
  public synchronized void close() {
    for (StoredPad pad = claimed.poll(); pad != null; pad = claimed.poll()) {
      try {
        pad.open.block.giveBack(pad.index);
      } catch (IOException e) {
        // It stays claimed, which wastes it and no more.
      }
      pad.release();
    }
    leaveCurrent();
  }

  /**
   * Its products are read a layer at a time, and left to the query's own check unless that fails.
   */
  private final class StoredPad implements Pad {
    final OpenBlock open;
    final int index;
    BlockFile.@Nullable Entry entry;

    StoredPad(OpenBlock open, int index) {
      this.open = open;
      this.index = index;
    }

    @Override
    public void mask(int layer, byte[] out, int offset, int length) {
      requireNonNull(entry).masks().fill(layer, out, offset, length);
    }

    @Override
    public void product(int layer, int[] out) {
      try {
        open.block.file().readWords(index, store.offsets()[layer], store.offsets()[layer + 1], out);
      } catch (IOException e) {
        throw failure(open, e);
      }
    }

    @Override
    public void requireIntact() {
      try {
        open.block.file().requireIntact(index, requireNonNull(entry));
      } catch (IOException e) {
        throw failure(open, e);
      }
    }

    @Override
    public void release() {
      drop(open);
    }
  }
}
