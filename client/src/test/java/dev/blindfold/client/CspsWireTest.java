package dev.blindfold.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.blindfold.core.DataType;
import dev.blindfold.core.Graphs;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.ServerFolder;
import dev.blindfold.core.wire.InferMessage;
import dev.blindfold.testkit.FakeServer;
import dev.blindfold.testkit.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CspsWireTest {
  private final Path model = Fixtures.of("csps");

  private static double dot(float[] a, float[] b) {
    return IntStream.range(0, a.length).mapToDouble(i -> a[i] * b[i]).sum();
  }

  @Test
  void theWireHoldsOnlyAFreshlyBoundImage() throws IOException {
    List<InferMessage> requests = new CopyOnWriteArrayList<>();
    Set<String> everythingElse = ConcurrentHashMap.newKeySet();
    try (Graphs backbone = ServerFolder.open(model).load();
        FakeServer server =
            new FakeServer(exchange -> {
              InferMessage request =
                  FakeServer.parse(exchange, exchange.getRequestBody().readAllBytes());
              requests.add(request);
              everythingElse.add(
                  exchange.getRequestURI()
                      + " "
                      + new TreeMap<>(exchange.getRequestHeaders())
                      + request.header().toString().replaceFirst("\"id\":\"\\p{XDigit}{16}\"", ""));
              FakeServer.reply(exchange, request, backbone.run("backbone", request.tensor()));
            });
        Classifier classifier =
            Classifier.builder(model).server(server.uri()).acceptLeak().votes(2).open()) {
      classifier.classify(Fixtures.TROUSER);
      classifier.classify(Fixtures.TROUSER);
      classifier.classify(new Image(1, 28, 28, new byte[784]));
      assertThat(requests).hasSize(3);
      assertThat(everythingElse).as("the same for any image, but for a random id").hasSize(1);

      float[] image = classifier.manifest().preprocessing().apply(Image.read(Fixtures.TROUSER));
      List<float[]> seen = new ArrayList<>(List.of(image));
      for (InferMessage request : requests.subList(0, 2)) {
        assertThat(request.tensor()).hasToString("FP32 [2, 1, 28, 28]");
        for (float[] bound : request.tensor().floatRows(2)) {
          assertThat(dot(bound, bound) / dot(image, image))
              .as("binding keeps the norm")
              .isCloseTo(1, within(1e-4));
          seen.forEach(other -> assertThat(dot(bound, other) / dot(image, image)).isLessThan(0.98));
          seen.add(bound);
        }
      }
    }
  }

  /**
   * Binding keeps the norm, which tells the test, as it would the server, which items are the
   * image.
   */
  @Test
  void decoysAndVotesAreMixedAndChangeNoAnswer() {
    Set<List<Boolean>> orders = new HashSet<>();
    float[] image =
        ClientFolder.open(model).manifest().preprocessing().apply(Image.read(Fixtures.TROUSER));
    try (Graphs backbone = ServerFolder.open(model).load();
        Classifier classifier =
            Classifier.builder(model)
                .acceptLeak()
                .votes(6)
                .decoys(3, List.of(new Image(1, 1, 1, new byte[] {-1})))
                .backend((graph, input) -> {
                  orders.add(
                      Arrays.stream(input.floatRows(9))
                          .map(row -> Math.abs(dot(row, row) / dot(image, image) - 1) < 1e-3)
                          .toList());
                  return backbone.run(graph, input);
                })
                .open()) {
      assertThat(Stream.generate(() -> classifier.classify(Fixtures.TROUSER).label()).limit(12))
          .containsOnly("Trouser");
    }
    assertThat(orders)
        .hasSizeGreaterThan(4)
        .allSatisfy(order -> assertThat(Collections.frequency(order, true)).isEqualTo(6));
  }

  @Test
  void aZeroedReplyGivesOneAnswerForEveryImage() {

    try (Classifier classifier =
        Classifier.builder(model)
            .backend((graph, input) -> TensorData.allocate(DataType.FP32, input.shape()))
            .acceptLeak()
            .open()) {
      assertThat(classifier.classify(Fixtures.images()).stream().map(Prediction::label).distinct())
          .hasSize(1);
    }
  }

  @Test
  void aBackendOfTheCallersOwnIsGatedToo() {
    assertThatThrownBy(() -> Classifier.builder(model).backend((graph, input) -> input).open())
        .hasMessageContaining("acceptLeak()");
  }
}
