package dev.blindfold.cli;

import dev.blindfold.core.model.ServerFolder;
import dev.blindfold.server.IdentityFile;
import dev.blindfold.server.InferenceServer;
import dev.blindfold.server.Peer;
import dev.blindfold.server.Role;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What serves one model, inside this process: one server, or mpc's three. */
final class Servers implements AutoCloseable {
  private final Deque<InferenceServer> started = new ArrayDeque<>();
  final Deployment.Access access;

  Servers(Path model) {
    if (!ServerFolder.open(model).hasProgram()) {
      access = new Deployment.Access(start(List.of(model), builder -> builder), null);
      return;
    }
    Path dealersKey = Models.ROOT.resolve("dealer.key");
    Path followersKey = Models.ROOT.resolve("follower.key");
    String dealerName = IdentityFile.name(dealersKey);
    String followerName = IdentityFile.name(followersKey);
    URI dealer = start(List.of(), builder -> builder.role(new Role.Dealer(dealersKey)));
    URI follower =
        start(
            List.of(model),
            builder -> builder.role(new Role.Follower(followersKey, new Peer(dealer, null, null))));
    access =
        new Deployment.Access(
            start(
                List.of(model),
                builder ->
                    builder.role(new Role.Leader(new Peer(follower, null, null), dealerName))),
            followerName);
  }

  private URI start(List<Path> models, UnaryOperator<InferenceServer.Builder> setting) {
    started.push(setting.apply(InferenceServer.builder(models).port(0)).start());
    return started.peek().uri();
  }

  /** A command's arguments, and then those that reach the servers. */
  static Run run(Deployment.Access access, Object... arguments) {
    return Run.of(
        Stream.of(
                Arrays.stream(arguments),
                Stream.of("--server", access.server()),
                Stream.ofNullable(access.followerName()).map(name -> "--follower-name=" + name))
            .flatMap(part -> part)
            .toArray());
  }

  @Override
  public void close() {
    started.forEach(InferenceServer::close);
  }
}
