package dev.blindfold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.core.BlindfoldException;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** {@code blindfold serve} in a process of its own, on a free loopback port. */
final class ServerProcess implements AutoCloseable {
  private final Process process;
  private final Thread reaper;
  private final URI uri;

  ServerProcess(Object... arguments) throws IOException {
    process =
        JavaProcess.command(
                "dev.blindfold.cli.Main",
                List.of(),
                Stream.concat(
                        Stream.of("serve", "--port", "0"),
                        Arrays.stream(arguments).map(Object::toString))
                    .toArray(String[]::new))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    reaper = new Thread(process::destroy);
    Runtime.getRuntime().addShutdownHook(reaper);
    String line = process.inputReader(UTF_8).readLine();
    if (line == null || !line.startsWith(ServeCommand.READY)) {
      close();
      throw new BlindfoldException("the server process did not start");
    }
    uri = URI.create(line.substring(ServeCommand.READY.length()));
  }

  URI uri() {
    return uri;
  }

  long pid() {
    return process.pid();
  }

  /** Starts the server's graceful shutdown, and does not wait for it. */
  void requestStop() {
    process.destroy();
  }

  @Override
  public void close() {
    requestStop();
    process.onExit().join();
    Runtime.getRuntime().removeShutdownHook(reaper);
  }
}
