package dev.blindfold.client;

import dev.blindfold.client.internal.PassingFault;
import dev.blindfold.core.Backend;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.GraphRuntime;
import dev.blindfold.core.Graphs;
import dev.blindfold.core.LocalRoles;
import dev.blindfold.core.Scheme;
import dev.blindfold.core.model.ClientFolder;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What an open classifier holds for its protocol: the way to the server, the device's graphs and
 * the totals.
 */
final class Session implements AutoCloseable {
  private final ClientFolder folder;
  private final ClientSettings settings;
  private @Nullable String embeddedFollower;
  private BiConsumer<Integer, Duration> padWait = (_, _) -> {};
  private final Meter meter = new Meter();
  private final Deque<Runnable> resources = new ConcurrentLinkedDeque<>();

  Session(ClientFolder folder, ClientSettings settings) {
    Scheme scheme = folder.manifest().scheme();
    if (!settings.isEmbedded() && scheme.leaks() && !settings.leakAccepted()) {
      throw new BadInputException(
          "nothing was sent, because "
              + scheme
              + " leaks: "
              + scheme.promise()
              + ". Use a pad model, or send anyway with --accept-leak (acceptLeak() in Java)");
    }

    this.folder = folder;
    this.settings = settings;
  }

  ClientFolder folder() {
    return folder;
  }

  ClientSettings settings() {
    return settings;
  }

  Meter meter() {
    return meter;
  }

  /** Runs the graphs in the model's {@code client/} half, which needs the runtime. */
  Graphs device() {
    Graphs device = GraphRuntime.find().open(folder::graph, 1);
    onClose(device::close);
    return device;
  }

  /**
   * Connects, unless the caller has set something that is not among those that the scheme {@code
   * takes}.
   */
  Backend server(ClientSettings.Extra... takes) {
    return connect(http -> http, takes);
  }

  /**
   * As {@link #server}, but nothing is ever sent twice: each call is one attempt, and throws a
   * {@link PassingFault} where {@link #server} would have tried again.
   */
  Backend serverOnce(ClientSettings.Extra... takes) {
    return connect(HttpBackend::once, takes);
  }

  /** Runs {@code query} anew after each {@link PassingFault}, with pauses, until the timeout. */
  <T> T retrying(Supplier<T> query) {
    return Retries.within(settings.timeout(), query);
  }

  /** In place of {@link #server}, for a model that sends nothing. */
  Backend noServer() {
    refuseExtras();
    return (graph, _) -> {
      throw new IllegalStateException(graph + " has no server");
    };
  }

  private void refuseExtras(ClientSettings.Extra... takes) {
    for (ClientSettings.Extra extra : ClientSettings.Extra.values()) {
      if (settings.has(extra) && !List.of(takes).contains(extra)) {
        throw new BadInputException(
            extra.purpose + ", and this is a " + folder.manifest().scheme() + " model");
      }
    }
  }

  private Backend connect(Function<HttpBackend, Backend> overHttp, ClientSettings.Extra... takes) {
    refuseExtras(takes);
    return new CheckedBackend(transport(overHttp), folder.manifest());
  }

  private Backend transport(Function<HttpBackend, Backend> overHttp) {
    if (settings.backend() != null) {
      return meter.counting(settings.backend());
    }
    if (settings.server() == null) {
      Graphs embedded = folder.serverHalf().load();
      onClose(embedded::close);
      embeddedFollower = embedded instanceof LocalRoles roles ? roles.followerName() : null;
      return meter.counting(embedded);
    }
    HttpBackend http =
        new HttpBackend(settings.server(), folder.manifest(), settings.timeout(), meter);
    onClose(http::close);
    http.requireModel();
    return overHttp.apply(http);
  }

  /** The one that the caller named, or after connecting the one in this process. */
  @Nullable String followerName() {
    return settings.isEmbedded() ? embeddedFollower : settings.followerName();
  }

  /** For a protocol that spends a stock of pads. */
  void onAwaitPads(BiConsumer<Integer, Duration> wait) {
    padWait = wait;
  }

  void awaitPads(int count, Duration limit) {
    padWait.accept(count, limit);
  }

  /** The last to be added runs first. */
  void onClose(Runnable release) {
    resources.push(release);
  }

  @Override
  public void close() {
    for (Runnable resource = resources.poll(); resource != null; resource = resources.poll()) {
      resource.run();
    }
  }
}
