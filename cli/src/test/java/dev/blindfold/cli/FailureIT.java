package dev.blindfold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.core.Scheme;
import dev.blindfold.server.InferenceServer;
import dev.blindfold.testkit.Fixtures;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each failure gives one clear line and the right exit status, and loses nothing. */
class FailureIT {
  @TempDir Path folder;

  private static Run predictAt(URI server) {
    return Run.of(
        "predict", Models.of(Scheme.CSPS), Models.IMAGE, "--accept-leak", "--server", server);
  }

  @Test
  void truncatedData() throws IOException {
    Path images =
        Fixtures.copy(Models.DATA, folder.resolve("data")).resolve("train-images-idx3-ubyte.gz");
    Files.write(images, Arrays.copyOf(Files.readAllBytes(images), 100_000));
    Run.of("train", "--data", folder.resolve("data"), "--out", folder.resolve("model"))
        .assertFails(2, "train-images-idx3-ubyte.gz", "truncated");
    assertThat(folder.resolve("model")).doesNotExist();
  }

  @Test
  void aServerThatIsDown() {
    URI address;
    try (InferenceServer server = Models.serve(Scheme.CSPS)) {
      address = server.uri();
    }
    predictAt(address).assertFails(1, "cannot reach the server at " + address);
  }

  @Test
  void aServerThatHoldsAnotherModel() {
    try (InferenceServer server = Models.serve(Scheme.PAD)) {
      predictAt(server.uri()).assertFails(1, "does not hold this model");
    }
    try (InferenceServer server = InferenceServer.start(Fixtures.of("pad"), "127.0.0.1", 0)) {
      Run.of("predict", Models.of(Scheme.PAD), Models.IMAGE, "--server", server.uri())
          .assertFails(1, "does not hold this model");
    }
  }

  @Test
  void badUsage() {
    Path model = Models.of(Scheme.PAD);
    Run.of("train", "--data", Models.DATA, "--out", model).assertFails(2, "already exists");
    Run.of("train", "--data", Models.DATA).assertFails(2, "--out");
    Run.of("predict", folder.resolve("nothing"), Models.IMAGE).assertFails(2, "no model at");
    Run.of("predict", model.resolve("server"), Models.IMAGE).assertFails(2, "server's half");
    Run.of("predict", model, Models.IMAGE, "--votes", 3).assertFails(2, "votes", "pad");
    Run.of("predict", model, Models.IMAGE, "--server", "localhost:8000").assertFails(2, "http://");
    Run.of("serve", model.resolve("client")).assertFails(2, "device's half");
    Run.of("serve", model, "--host", "0.0.0.0").assertFails(2, "loopback");
    Run.of("import", Models.IMAGE, "--out", folder.resolve("model"))
        .assertFails(2, "not an ONNX model");
  }

  @Test
  void oneBadFileIsNamedAndTheRestArePredicted() throws IOException {
    Files.copy(Models.IMAGE, folder.resolve("good\n.png"));
    Files.writeString(folder.resolve("bad.png"), "not an image");
    Run run = Run.of("predict", Models.of(Scheme.PAD), folder);
    assertThat(run.out()).hasLineCount(1).contains("good?.png", "Trouser");
    assertThat(run.err()).hasLineCount(1).contains("bad.png");
    assertThat(run.status()).isEqualTo(2);
  }
}
