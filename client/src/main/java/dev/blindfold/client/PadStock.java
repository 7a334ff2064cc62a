package dev.blindfold.client;

import dev.blindfold.client.internal.pad.PadPlan;
import dev.blindfold.client.internal.stock.BlockStore;
import dev.blindfold.client.internal.stock.DeviceKey;
import dev.blindfold.client.internal.stock.Handover;
import dev.blindfold.client.internal.stock.Receipts;
import dev.blindfold.client.internal.stock.StateFolder;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Progress;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.UserFolders;
import dev.blindfold.core.crypto.Identity;
import dev.blindfold.core.model.ClientFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * This user's stock of pads for one {@code pad} model. A {@link Classifier} spends them by itself.
 *
 * <pre>{@code
 * PadStock stock = PadStock.open(Path.of("model"));
 * stock.fetch(1000, Endpoint.of(URI.create("https://second-provider.example")));
 * }</pre>
 *
 * <p>Any number of threads and processes may use one stock at once.
 */
public final class PadStock {
  /** The most pads that one call adds or exports. */
  public static final int MAX_COUNT = BlockStore.MAX_COUNT;

  public static final String NO_PROVIDER = "none";

  private final ClientFolder model;
  private final PadPlan plan;
  private final StateFolder state;
  private final BlockStore store;
  private final Progress progress;

  PadStock(ClientFolder model, Path stateFolder, Progress progress, Consumer<String> notices) {
    if (!model.manifest().files().containsKey(PadPlan.FILE)) {
      throw new BadInputException(
          "only a pad model has pads, and this is a " + model.manifest().scheme() + " model");
    }
    this.model = model;
    this.plan = PadPlan.read(model);
    this.state = Faults.translated(() -> new StateFolder(stateFolder, notices));
    Faults.run(() -> BlockStore.adoptOnce(state));
    this.store = new BlockStore(state, model.checksum(), plan);
    this.progress = progress;
  }

  /** The stock in the user's state folder, for a model folder or its {@code client/} half. */
  public static PadStock open(Path model) {
    return new PadStock(
        ClientFolder.open(model),
        UserFolders.state(),
        Progress.SILENT,
        notice -> System.getLogger(PadStock.class.getName()).log(System.Logger.Level.INFO, notice));
  }

  /**
   * The stock in another state folder. If that was copied or restored, its pads are discarded, with
   * a note to {@code progress}.
   */
  public static PadStock open(Path model, Path stateFolder, Progress progress) {
    return new PadStock(ClientFolder.open(model), stateFolder, progress, progress::note);
  }

  /** The pads that nobody has claimed. */
  public long count() {
    return countByProvider().values().stream().mapToLong(Long::longValue).sum();
  }

  /**
   * The same, by the provider that knows their masks; {@link #NO_PROVIDER} for those that no
   * provider made.
   */
  public Map<String, Long> countByProvider() {
    Map<String, Long> counts = new TreeMap<>();
    Faults.translated(store::unclaimed)
        .forEach((provider, count) ->
            counts.merge(provider.isEmpty() ? NO_PROVIDER : provider.get(0), count, Long::sum));
    return counts;
  }

  /** The size of one pad; nothing if the model sends nothing. */
  public long padBytes() {
    return plan.layers().isEmpty() ? 0 : plan.padBytes();
  }

  public Path folder() {
    return store.folder();
  }

  /** The public name of this state folder, for which another machine can {@link #export} pads. */
  public String device() {
    return identity().name();
  }

  /** Makes pads on this machine. Those finished before a failure stay in stock. */
  public void make(int count) {
    add(count, null, () -> true);
  }

  /**
   * Has pads made by a second provider, which runs the same server and receives only their masks.
   * It must not collude with the server at which they are spent.
   */
  public void fetch(int count, Endpoint provider) {
    add(count, provider, () -> true);
  }

  /** Makes pads into a new file that only {@code device} can import. No copy stays here. */
  public void export(int count, Path file, String device) {
    export(count, file, device, null);
  }

  /**
   * As {@link #export(int, Path, String)}, with the pads made by {@code provider} if there is one.
   */
  public void export(int count, Path file, String device, @Nullable Endpoint provider) {
    requireCount(count);
    Handover.Contents contents =
        new Handover.Contents(model.checksum(), hostIds(provider), count, plan.padBytes());
    Handover handover = new Handover(identity(), Identity.parse(device), contents);
    SafeFiles.requireNew(file, count * plan.padBytes());
    try (BulkPadMaker maker = new BulkPadMaker(model, plan, provider)) {
      Faults.run(() ->
          SafeFiles.create(
              file, out -> handover.write(out, reporting(maker.stream(count), count))));
    }
  }

  /**
   * What a hand-over file brought.
   *
   * @param maker the {@link #device} name of the machine that exported it
   */
  public record Received(int count, String maker) {}

  /**
   * Adds all of a hand-over file's pads or none, if this device has accepted its maker before. Each
   * file is accepted once, ever.
   */
  public Received importFrom(Path file) {
    return importFrom(file, null);
  }

  /**
   * As {@link #importFrom(Path)}, but only if the machine called {@code maker} exported it, which
   * is accepted from then on.
   */
  public Received importFrom(Path file, @Nullable String maker) {
    String expected = maker == null ? null : Identity.name(Identity.parse(maker));
    Identity device = identity();
    Receipts receipts = new Receipts(state, device);
    try (Handover.Reader in = new Handover.Reader(file, device)) {
      Handover.Contents contents = in.contents();
      if (!contents.model().equals(model.checksum()) || contents.padBytes() != plan.padBytes()) {
        throw new BadInputException(file + " holds pads for another model");
      }
      if (expected != null && !expected.equals(in.maker())) {
        throw new BadInputException(
            file + " was exported by " + in.maker() + ", not by " + expected);
      }
      if (expected == null && !receipts.accepts(in.maker())) {
        throw new BadInputException(
            file
                + " was exported by a machine that this device has not accepted, and whoever makes"
                + " a pad can read the input that it hides; give --by (the maker in Java) the name"
                + " that blindfold pads MODEL shows on the machine that you trust");
      }
      Faults.run(() -> store.receive(in, receipts, reporting(in::next, contents.count())));
      return new Received(contents.count(), in.maker());
    }
  }

  /** Adds pads a block at a time, for as long as they are still {@code wanted}. */
  void add(int count, @Nullable Endpoint provider, BooleanSupplier wanted) {
    requireCount(count);
    Faults.run(() -> store.requireRoom(count));
    List<String> hostIds = hostIds(provider);
    try (BulkPadMaker maker = new BulkPadMaker(model, plan, provider)) {
      Faults.run(() -> store.add(hostIds, count, reporting(maker.stream(count), count), wanted));
    }
  }

  private Identity identity() {
    return Faults.translated(() -> DeviceKey.of(state));
  }

  BlockStore store() {
    return store;
  }

  /** Refuses a provider whose masks others could read, before anything is looked up or sent. */
  static List<String> hostIds(@Nullable Endpoint provider) {
    if (provider == null) {
      return List.of();
    }
    provider.requirePrivate("a pad's mask");
    return provider.hostIds();
  }

  private void requireCount(int count) {
    BadInputException.requireRange("the number of pads", count, 1, MAX_COUNT);
    if (plan.layers().isEmpty()) {
      throw new BadInputException("this model runs wholly on the device, so it needs no pads");
    }
  }

  private Supplier<byte[]> reporting(Supplier<byte[]> pads, int count) {
    AtomicInteger done = new AtomicInteger();
    return () -> {
      progress.update("Pads", done.incrementAndGet(), count);
      return pads.get();
    };
  }
}
