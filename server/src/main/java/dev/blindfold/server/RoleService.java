package dev.blindfold.server;

import static java.util.Objects.requireNonNull;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.crypto.Identity;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.core.model.ServerFolder;
import dev.blindfold.runtime.mpc.Dealer;
import dev.blindfold.runtime.mpc.Follower;
import dev.blindfold.runtime.mpc.Leader;
import dev.blindfold.runtime.mpc.LinkException;
import dev.blindfold.runtime.mpc.SharedModel;
import dev.blindfold.runtime.mpc.Witness;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** One of {@code mpc}'s roles, behind the server's routes. */
final class RoleService implements Service {
  /** A query spends much of its time waiting for the follower. */
  private static final int QUERIES_AT_ONCE = 2 * Runtime.getRuntime().availableProcessors();

  /** Anyone may ask about health, and each new look costs the other roles work. */
  private static final Duration HEALTH_LASTS = Duration.ofMillis(250);

  private final Deque<Runnable> resources = new ArrayDeque<>();
  private final Map<String, Links> links = new HashMap<>();
  private @Nullable GraphSpec query;
  private @Nullable Leader leader;
  private Runnable chain = () -> {};
  private long lookedNanos = System.nanoTime() - HEALTH_LASTS.toNanos();
  private volatile @Nullable LinkException lastFault =
      new LinkException("the servers behind this one have not answered yet", true);
  private final ReentrantLock looking = new ReentrantLock();

  private RoleService() {}

  static Service of(Role role, List<Path> folders, int threads, Duration timeout) {
    if (folders.size() != (role instanceof Role.Dealer ? 0 : 1)) {
      throw new BadInputException(
          role instanceof Role.Dealer
              ? "a dealer holds no model, so give it none"
              : "a leader or a follower serves one model; give its server/ folder");
    }
    RoleService service = new RoleService();
    try {
      switch (role) {
        case Role.Leader(Peer follower, String dealerName) -> {
          SharedModel model = service.load(folders.getFirst(), threads);
          Leader leader =
              new Leader(
                  model, dealerName, () -> follower.connect("follower", timeout), Witness.NONE);
          service.resources.push(leader::close);
          service.query = model.query();
          service.leader = leader;
          service.chain = leader::requireReady;
        }
        case Role.Follower(Path identity, Peer dealer) -> {
          Identity key = IdentityFile.read(identity);
          SharedModel model = service.load(folders.getFirst(), threads);
          Follower follower =
              new Follower(model, key, () -> dealer.connect("dealer", timeout), Witness.NONE);
          service.serve(
              "follower",
              new Links("the leader", model.query().servedName(), timeout, follower::serve));
          service.chain = follower::requireReady;
        }
        case Role.Dealer(Path identity) ->
            service.serve(
                "dealer",
                new Links(
                    "the follower",
                    "gates",
                    timeout,
                    new Dealer(IdentityFile.read(identity), Witness.NONE)::serve));
      }
    } catch (RuntimeException e) {
      service.close();
      throw e;
    }
    return service;
  }

  private SharedModel load(Path path, int threads) {
    ServerFolder folder = ServerFolder.open(path);
    if (!folder.hasProgram()) {
      throw new BadInputException(path + " is not an mpc model, so it is served with no --role");
    }
    SharedModel model = new SharedModel(folder::graph, threads);
    resources.push(model::close);
    return model;
  }

  private void serve(String role, Links served) {
    links.put(role, served);
    resources.push(served::drain);
  }

  @Override
  public @Nullable GraphSpec find(String servedName) {
    if (query == null) {
      throw new Refusal(
          421,
          "this server is mpc's "
              + String.join("", links.keySet())
              + "; a device talks to the leader");
    }
    return query.servedName().equals(servedName) ? query : null;
  }

  @Override
  public int slots() {
    return QUERIES_AT_ONCE;
  }

  @Override
  public TensorData run(String servedName, TensorData requests) {
    try {
      return requireNonNull(leader).answer(requests);
    } catch (LinkException e) {
      throw refusal(e);
    }
  }

  /**
   * While one caller waits for a stalled role, the others get the last answer and free their
   * threads.
   */
  @Override
  public void requireReady() {
    if (looking.tryLock()) {
      try {
        if (System.nanoTime() - lookedNanos >= HEALTH_LASTS.toNanos()) {
          lastFault = look();
          lookedNanos = System.nanoTime();
        }
      } finally {
        looking.unlock();
      }
    }
    LinkException fault = lastFault;
    if (fault != null) {
      throw refusal(fault);
    }
  }

  private @Nullable LinkException look() {
    try {
      chain.run();
      return null;
    } catch (LinkException e) {
      return e;
    }
  }

  /** A device tries again after 502, and not after 500. */
  private static Refusal refusal(LinkException fault) {
    return new Refusal(fault.isPassing() ? 502 : 500, String.valueOf(fault.getMessage()));
  }

  @Override
  public Links links(String role) {
    return links.containsKey(role) ? links.get(role) : Service.super.links(role);
  }

  @Override
  public void close() {
    for (Runnable resource = resources.poll(); resource != null; resource = resources.poll()) {
      resource.run();
    }
  }
}
