package dev.blindfold.client;

import dev.blindfold.client.internal.Protocol;
import dev.blindfold.client.internal.csps.Voting;
import dev.blindfold.core.Backend;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.Input;
import dev.blindfold.core.Scheme;
import dev.blindfold.core.crypto.Identity;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.ClientManifest;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.core.model.ModelTask;
import dev.blindfold.core.table.ColumnMatch;
import dev.blindfold.core.table.Columns;
import dev.blindfold.core.table.NpyRows;
import dev.blindfold.core.table.Numbers;
import dev.blindfold.core.table.Row;
import dev.blindfold.core.table.RowCheck;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Classifies private images with a model that runs mostly on a server that it does not trust.
 *
 * <pre>{@code
 * try (Classifier classifier =
 *     Classifier.builder(Path.of("model")).server(URI.create("http://127.0.0.1:8000")).open()) {
 *   Prediction answer = classifier.classify(Path.of("scan.png"));
 *   System.out.println(answer.label());
 * }
 * }</pre>
 *
 * <p>Open one and share it: it is thread-safe. Bad files and settings raise {@link
 * BadInputException}, and trouble with the server {@link ServerException}.
 */
public final class Classifier implements AutoCloseable {
  private final ClientManifest manifest;
  private final List<String> classes;
  private final Session session;
  private final Protocol protocol;
  private final @Nullable Duration deadline;
  private volatile boolean closed;

  private Classifier(Builder options) {
    ClientFolder folder = ClientFolder.open(options.model);
    manifest = folder.manifest();
    classes = List.copyOf(manifest.classes());
    deadline = options.deadline;
    session = new Session(folder, options.settings(manifest.preprocessing()));
    try {
      protocol = Faults.translated(() -> Protocols.open(session));
      // Last, so that no file is read twice.
      folder.verify();
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  /** Starts to open a model folder, or just its {@code client/} half. */
  public static Builder builder(Path model) {
    return new Builder(model);
  }

  /** Classifies an image file. */
  public Prediction classify(Path file) {
    return classify(Image.read(file));
  }

  /** Classifies an {@link Image}, or a {@link dev.blindfold.core.table.Row} of a table. */
  public Prediction classify(Input input) {
    return classify(List.of(input)).get(0);
  }

  /**
   * Classifies image files as one batch, in the collection's order. All are read before the first
   * is sent.
   */
  public List<Prediction> classify(Collection<Path> files) {
    return classify(
        files.stream().map(file -> manifest.preprocessing().fit(Image.read(file))).toList());
  }

  /** Classifies a record or a signal: see {@link Numbers}. */
  public Prediction classify(float[] values) {
    return classify(new Numbers(values));
  }

  /** Classifies a batch, which shares its round trips. One too large for the server is split. */
  public List<Prediction> classify(List<? extends Input> batch) {
    if (closed) {
      throw new IllegalStateException("the classifier is closed");
    }
    // Every input is checked before the first is sent.
    List<Input> checked = batch.stream().map(manifest.preprocessing()::checked).toList();
    return deadline == null ? send(checked) : Deadline.bound(deadline, () -> send(checked));
  }

  private List<Prediction> send(List<Input> batch) {
    List<Prediction> predictions = new ArrayList<>();
    BlindfoldException failure = null;
    for (int from = 0; from < batch.size(); from += protocol.maxBatch()) {
      float[][] inputs = new float[Math.min(protocol.maxBatch(), batch.size() - from)][];
      for (int i = 0; i < inputs.length; i++) {
        inputs[i] = manifest.preprocessing().apply(batch.get(from + i));
      }
      try {
        for (float[] output : Faults.translated(() -> protocol.classify(inputs))) {
          predictions.add(new Prediction(classes, manifest.output(), output));
        }
      } catch (ServerException | PadStockException e) {
        throw e;
      } catch (BlindfoldException e) {
        // Values caused this, and stopping early would show the server which part held them.
        failure = e;
      }
      session.meter().inputs(inputs.length);
    }
    if (failure != null) {
      throw failure;
    }
    return predictions;
  }

  /** The rows of a CSV or .npy file, as {@code predict} reads them. */
  public List<Row> rows(Path file) {
    if (NpyRows.hasNpyName(file)) {
      return NpyRows.read(file, columns()).stream().map(columns()::row).toList();
    }
    ColumnMatch match = ColumnMatch.of(file, columns());
    RowCheck check = new RowCheck(match.csv(), columns());
    List<Row> rows = new ArrayList<>();
    match
        .rows()
        .forEach((line, row) -> {
          check.add(line, row);
          rows.add(row);
        });
    return rows;
  }

  /**
   * The columns in which a row has no number, or a word that the model does not know. The answer
   * for such a row rests on its other columns. Nothing is logged, since the row is private.
   */
  public List<String> unknown(Row row) {
    return columns().unknown(row);
  }

  private Columns columns() {
    Columns columns = manifest.preprocessing().columns();
    if (columns == null) {
      throw new BadInputException("the model takes images, not rows of a table");
    }
    return columns;
  }

  /**
   * Waits until {@code count} pads are in stock, or raises {@link PadStockException} after {@code
   * limit}. A classifier that spends no stock returns at once.
   */
  public void awaitPads(int count, Duration limit) {
    BadInputException.requireRange("the number of pads", count, 1, PadStock.MAX_COUNT);
    Faults.run(() -> session.awaitPads(count, Builder.checked("the wait", limit)));
  }

  /** Whether an answer is a class, several labels or values. */
  public ModelTask task() {
    return manifest.output().task();
  }

  /** The names of the classes, labels or values. */
  public List<String> classes() {
    return classes;
  }

  /** The model's scheme, preprocessing and provenance. */
  public ClientManifest manifest() {
    return manifest;
  }

  public Statistics statistics() {
    return session.meter().read();
  }

  /** Frees the graphs and connections. No call may be in progress. */
  @Override
  public void close() {
    closed = true;
    session.close();
  }

  /**
   * Settings for a classifier. Without a server or a backend, the server's half runs in process.
   */
  public static final class Builder {
    private final Path model;
    private @Nullable Endpoint server;
    private @Nullable Backend backend;
    private boolean leakAccepted;
    private @Nullable String followerName;
    private int votes = 1;
    private int decoys;
    private List<Image> decoyImages = List.of();
    private Duration timeout = HttpBackend.DEFAULT_TIMEOUT;
    private @Nullable Duration deadline;
    private PadUse padUse = PadUse.STOCK_FIRST;
    private @Nullable Path stateFolder;
    private int refill;
    private @Nullable Endpoint provider;
    private Consumer<String> notices =
        notice ->
            System.getLogger(Classifier.class.getName()).log(System.Logger.Level.INFO, notice);

    private Builder(Path model) {
      this.model = model;
    }

    /** Uses the server at an {@code http} or {@code https} address. */
    public Builder server(URI address) {
      return server(Endpoint.of(address));
    }

    /** Uses a server that needs a token or a certificate authority of your own. */
    public Builder server(Endpoint endpoint) {
      server = endpoint;
      backend = null;
      return this;
    }

    /** Uses a transport of your own, which is trusted no more than a server. */
    public Builder backend(Backend transport) {
      backend = transport;
      server = null;
      return this;
    }

    /**
     * Allows sending with a scheme that leaks: {@link Scheme#promise} says what the server gets.
     */
    public Builder acceptLeak() {
      leakAccepted = true;
      return this;
    }

    /**
     * For mpc: the follower's name, as {@code blindfold identity} prints it. Get it from the
     * follower's operator, never from the leader's.
     */
    public Builder followerName(String name) {
      Identity.parseServer("follower", name);
      followerName = name;
      return this;
    }

    /** For CSPS: averages the answers under this many secrets, sent in one request. */
    public Builder votes(int count) {
      BadInputException.requireRange("votes", count, 1, GraphSpec.MAX_BATCH);
      votes = count;
      return this;
    }

    /**
     * For CSPS: sends this many more images with each input, in random order, drawn from {@code
     * images} or, if that is empty, made of noise. The server still reads every one of them.
     */
    public Builder decoys(int count, List<Image> images) {
      BadInputException.requireRange("decoys", count, 0, GraphSpec.MAX_BATCH);
      decoys = count;
      decoyImages = List.copyOf(images);
      return this;
    }

    /** How long one round trip may take, its retries included; 60 seconds by default. */
    public Builder timeout(Duration limit) {
      timeout = checked("the timeout", limit);
      return this;
    }

    /** How long all of one call's round trips may take; unlimited by default. */
    public Builder deadline(Duration limit) {
      deadline = checked("the deadline", limit);
      return this;
    }

    private static Duration checked(String name, Duration limit) {
      BadInputException.requireRange(
          name + " in milliseconds", (double) limit.toMillis(), 1, Integer.MAX_VALUE);
      return limit;
    }

    /** Which pads to spend; {@link PadUse#STOCK_FIRST} by default. */
    public Builder pads(PadUse use) {
      padUse = use;
      return this;
    }

    /** Keeps the {@link PadStock} here, in place of the user's state folder. */
    public Builder stateFolder(Path folder) {
      stateFolder = folder;
      return this;
    }

    /**
     * Makes pads in the background, up to {@code target} at first and whenever half of them are
     * gone. Under {@link PadUse#STOCK_ONLY}, {@link #open} waits for the first, within the timeout.
     */
    public Builder refill(int target) {
      BadInputException.requireRange("the number of pads", target, 1, PadStock.MAX_COUNT);
      refill = target;
      provider = null;
      return this;
    }

    /**
     * As {@link #refill(int)}, with the pads made by a second provider: see {@link PadStock#fetch}.
     */
    public Builder refill(int target, Endpoint secondProvider) {
      refill(target).provider = secondProvider;
      return this;
    }

    /** Where remarks for the operator go; by default, to the platform's logger. */
    public Builder notices(Consumer<String> listener) {
      notices = listener;
      return this;
    }

    /** Checks the model's files, and that the server holds the same model. */
    public Classifier open() {
      return new Classifier(this);
    }

    private ClientSettings settings(Preprocessing input) {
      return new ClientSettings(
          server,
          backend,
          leakAccepted,
          timeout,
          new Voting(votes, decoys, decoyImages.stream().map(input::fit).toList()),
          followerName,
          new ClientSettings.Pads(padUse, stateFolder, refill, provider),
          notices);
    }
  }
}
