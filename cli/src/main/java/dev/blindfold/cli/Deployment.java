package dev.blindfold.cli;

import static java.util.Objects.requireNonNull;

import dev.blindfold.client.Classifier;
import dev.blindfold.core.model.ServerFolder;
import dev.blindfold.server.IdentityFile;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Server processes for some models: one for all those of plain graphs, and three for each that has
 * a program.
 */
final class Deployment implements AutoCloseable {
  private final Deque<ServerProcess> processes = new ArrayDeque<>();
  private final Map<Path, Access> access = new HashMap<>();

  /** How a device reaches a model. */
  record Access(URI server, @Nullable String followerName) {
    Classifier.Builder set(Classifier.Builder builder) {
      return (followerName == null ? builder : builder.followerName(followerName)).server(server);
    }
  }

  /** The roles' identities are made in {@code keys}. */
  Deployment(List<Path> models, Path keys) throws IOException {
    try {
      List<Path> plain = new ArrayList<>();
      for (Path model : models) {
        if (ServerFolder.open(model).hasProgram()) {
          access.put(model, startRoles(half(model), keys));
        } else {
          plain.add(model);
        }
      }
      if (!plain.isEmpty()) {
        Access shared = new Access(start(plain.stream().map(Deployment::half).toArray()), null);
        plain.forEach(model -> access.put(model, shared));
      }
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  private static Path half(Path model) {
    return ServerFolder.open(model).folder().toAbsolutePath();
  }

  private Access startRoles(Path half, Path keys) throws IOException {
    Path dealersKey = keys.resolve("dealer.key");
    Path followersKey = keys.resolve("follower.key");
    String dealerName = IdentityFile.name(dealersKey);
    String followerName = IdentityFile.name(followersKey);
    URI dealer = start("--role=dealer", "--identity=" + dealersKey);
    URI follower =
        start(half, "--role=follower", "--identity=" + followersKey, "--dealer=" + dealer);
    return new Access(
        start(half, "--role=leader", "--follower=" + follower, "--dealer-name=" + dealerName),
        followerName);
  }

  private URI start(Object... arguments) throws IOException {
    ServerProcess process = new ServerProcess(arguments);
    processes.push(process);
    return process.uri();
  }

  Access access(Path model) {
    return requireNonNull(access.get(model));
  }

  List<Long> pids() {
    return processes.reversed().stream().map(ServerProcess::pid).toList();
  }

  @Override
  public void close() {
    processes.forEach(ServerProcess::requestStop);
    processes.forEach(ServerProcess::close);
  }
}
