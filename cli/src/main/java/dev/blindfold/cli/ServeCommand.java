package dev.blindfold.cli;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Processor;
import dev.blindfold.core.Token;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.core.model.ServerFolder;
import dev.blindfold.device.Subcommand;
import dev.blindfold.device.Text;
import dev.blindfold.server.InferenceServer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = "Serve models' server/ halves over the Open Inference Protocol.")
final class ServeCommand extends Subcommand {
  static final String READY = "Listening on ";

  @CommandLine.Parameters(
      arity = "0..*",
      paramLabel = "MODEL/server",
      description = "The server's half of each model. An mpc dealer has none.")
  List<Path> folders = new ArrayList<>();

  @Mixin RoleOptions mpc;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The port, or 0 for any free one (default: 8000).")
  int port = 8000;

  @Option(
      names = "--host",
      paramLabel = "H",
      description =
          "The address to listen on (default: 127.0.0.1). Beyond loopback, --cert, --key and"
              + " --token-file are required.")
  String host = "127.0.0.1";

  @Option(
      names = "--cert",
      paramLabel = "FILE",
      description = "The TLS certificate and its chain, in PEM.")
  @Nullable Path certificate;

  @Option(names = "--key", paramLabel = "FILE", description = "Its private key, in PEM.")
  @Nullable Path key;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "Require the bearer token in this file.")
  @Nullable Path tokenFile;

  @Option(
      names = "--queue-mb",
      paramLabel = "N",
      description =
          "Memory for requests in progress; past it they get 503 (default: a quarter of the heap,"
              + " at most 1024).")
  @Nullable Integer queueMegabytes;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "The longest that one request may take (default: 60).")
  int timeout = 60;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Threads for one request (default: the processors, at most 8).")
  @Nullable Integer threads;

  @Option(
      names = "--device",
      description =
          "One of ${COMPLETION-CANDIDATES} (default: cpu). pad's graphs always run on the CPU.")
  Processor processor = Processor.CPU;

  @Override
  public Integer call() throws InterruptedException {
    InferenceServer.Builder builder =
        InferenceServer.builder(folders)
            .processor(processor)
            .host(host)
            .port(port)
            .timeout(Duration.ofSeconds(timeout))
            .log(line -> err().println(Instant.now() + " " + Text.safe(line)));
    if (certificate != null && key != null) {
      builder.tls(certificate, key);
    } else if (certificate != null || key != null) {
      throw new BadInputException("--cert and --key go together");
    }
    Optional.ofNullable(tokenFile).map(Token::read).ifPresent(builder::token);
    Optional.ofNullable(queueMegabytes)
        .ifPresent(megabytes -> builder.queueBytes((long) megabytes << 20));
    Optional.ofNullable(threads).ifPresent(builder::threads);

    mpc.role().ifPresent(builder::role);
    if (folders.isEmpty() && mpc.role == null) {
      throw new BadInputException("give a model's server/ folder (see blindfold serve --help)");
    }
    tryGraphs();
    InferenceServer server = builder.start();
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    int status =
        print(Map.of("url", server.uri().toString()), () -> out().println(READY + server.uri()));
    server.join();
    return status;
  }

  private void tryGraphs() {
    List<ServerFolder> models = folders.stream().map(ServerFolder::open).toList();
    try (GraphTrial trial = new GraphTrial()) {
      for (ServerFolder model : models) {
        for (GraphSpec graph : model.graphs()) {
          if (!graph.name().equals(GraphSpec.PROGRAM)) {
            trial.require(
                model.folder().resolve(graph.path()),
                model.graph(graph.name()),
                graph.input().zeros(1));
          }
        }
      }
    }
  }
}
