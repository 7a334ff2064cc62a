package dev.blindfold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.client.Classifier;
import dev.blindfold.client.PadUse;
import dev.blindfold.client.Prediction;
import dev.blindfold.core.image.Image;
import dev.blindfold.server.InferenceServer;
import dev.blindfold.testkit.Fixtures;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RealServerIT {
  private static final Path PAD = Fixtures.of("pad");
  private static final Path HDC = Fixtures.of("hdc");

  /** A reply meant for another client would fail the pad's check. */
  @Test
  void clientsOfSeveralModelsGetTheirOwnAnswers() {
    try (InferenceServer server = InferenceServer.builder(List.of(PAD, HDC)).port(0).start();
        Classifier pad =
            Classifier.builder(PAD).server(server.uri()).pads(PadUse.ON_THE_SPOT).open();
        Classifier hdc = Classifier.builder(HDC).server(server.uri()).acceptLeak().open()) {
      Image image = Image.read(Fixtures.TROUSER);
      IntStream.range(0, 24)
          .mapToObj(i ->
              CompletableFuture.supplyAsync(
                  () -> (i % 6 == 0 ? hdc : pad).classify(Collections.nCopies(1 + i % 3, image)),
                  task -> new Thread(task).start()))
          .toList()
          .forEach(answers ->
              assertThat(answers.join()).extracting(Prediction::label).containsOnly("Trouser"));
    }
  }

  @Test
  void aClientOutlivesItsServersRestart() {
    try (InferenceServer server = InferenceServer.start(PAD, "127.0.0.1", 0);
        Classifier classifier =
            Classifier.builder(PAD).server(server.uri()).pads(PadUse.ON_THE_SPOT).open()) {
      int port = server.uri().getPort();
      float[] before = classifier.classify(Fixtures.TROUSER).probabilities();
      server.close();
      try (InferenceServer _ = InferenceServer.start(PAD, "127.0.0.1", port)) {
        assertThat(classifier.classify(Fixtures.TROUSER).probabilities()).isEqualTo(before);
      }
    }
  }
}
