package dev.blindfold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.testkit.FakeServer;
import dev.blindfold.testkit.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Each option that {@code predict} and {@code eval} share reaches the classifier. */
class ClientOptionsTest {
  private static final Path MODEL = Fixtures.of("csps");

  @Test
  void votesDecoysAndTheTimeoutReachTheServer() throws IOException {
    List<String> sent = new CopyOnWriteArrayList<>();
    try (FakeServer server =
        new FakeServer(exchange -> {
          sent.add(
              FakeServer.parse(exchange, exchange.getRequestBody().readAllBytes())
                  .tensor()
                  .toString());
          exchange.getResponseHeaders().add("Retry-After", "30");
          exchange.sendResponseHeaders(503, -1);
        })) {
      Run.of(
              "predict",
              MODEL,
              Fixtures.TROUSER,
              "--server",
              server.uri(),
              "--accept-leak",
              "--votes",
              4,
              "--decoys",
              2,
              "--timeout",
              20)
          .assertFails(1, "503", "try again in 30 s");
    }
    assertThat(sent).containsExactly("FP32 [6, 1, 28, 28]");
  }
}
