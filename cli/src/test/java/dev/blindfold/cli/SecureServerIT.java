package dev.blindfold.cli;

import dev.blindfold.core.Token;
import dev.blindfold.server.InferenceServer;
import dev.blindfold.testkit.TlsFiles;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecureServerIT {
  @TempDir Path folder;

  private static Run predict(URI server, Object... more) {
    return Run.of(
        Stream.concat(
                Stream.of("predict", Models.tiny(), Models.IMAGE, "--server", server),
                Arrays.stream(more))
            .toArray());
  }

  @Test
  void bothSidesAreVerified() throws Exception {
    TlsFiles identity = TlsFiles.create(folder, "EC", true);
    TlsFiles other = TlsFiles.create(folder.resolve("other"), "EC", true);
    try (InferenceServer server = serve(identity)) {
      predict(server.uri(), "--token-file", identity.token()).assertFails(1, "certificate", "--ca");
      predict(server.uri(), "--ca", other.certificate()).assertFails(1, "certificate");
      predict(
              URI.create("https://localhost:" + server.uri().getPort()),
              "--ca",
              identity.certificate())
          .assertFails(1, "certificate", "localhost");
      predict(server.uri(), "--ca", identity.certificate()).assertFails(1, "wants a token");
      predict(server.uri(), "--ca", identity.certificate(), "--token-file", other.token())
          .assertFails(1, "refuses the token");
      predict(URI.create("http://127.0.0.1:" + server.uri().getPort()))
          .assertFails(1, "the server at");
      predict(server.uri(), "--ca", identity.key()).assertFails(2, "not a file of certificates");
    }
  }

  private static InferenceServer serve(TlsFiles files) {
    return InferenceServer.builder(List.of(Models.tiny()))
        .port(0)
        .tls(files.certificate(), files.key())
        .token(Token.read(files.token()))
        .log(_ -> {})
        .start();
  }
}
