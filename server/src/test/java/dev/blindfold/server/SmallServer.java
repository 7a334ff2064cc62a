package dev.blindfold.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;

/** A server in a process of its own, with a heap of 256 MB. */
final class SmallServer implements AutoCloseable {
  private final Process process;
  private final URI uri;

  SmallServer(Path model) throws IOException {
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                SmallServer.class.getName(),
                model.toString())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    uri = URI.create(process.inputReader(UTF_8).readLine());
  }

  static void main(String[] args) {
    InferenceServer server = InferenceServer.start(Path.of(args[0]), "127.0.0.1", 0);
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    IO.println(server.uri());
  }

  URI uri() {
    return uri;
  }

  /** Sends SIGTERM. */
  void terminate() {
    process.destroy();
  }

  @Override
  public void close() {
    terminate();
    process.onExit().join();
  }
}
