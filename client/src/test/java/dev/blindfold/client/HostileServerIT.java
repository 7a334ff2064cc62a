package dev.blindfold.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.blindfold.core.DataType;
import dev.blindfold.core.Json;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.wire.InferMessage;
import dev.blindfold.testkit.FakeServer;
import dev.blindfold.testkit.Fixtures;
import dev.blindfold.testkit.Mutations;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** The client against a server that fails, stalls and talks nonsense. */
class HostileServerIT {
  private final List<String> bodies = new CopyOnWriteArrayList<>();

  private FakeServer server(Servers.Behaviour behaviour) {
    return Servers.of(
        Fixtures.TINY,
        (exchange, request, output) -> {
          bodies.add(request.header() + Arrays.toString(request.tensor().ints()));
          behaviour.answer(exchange, request, output);
        });
  }

  private static Classifier.Builder client(FakeServer server) {
    return Classifier.builder(Fixtures.TINY).server(server.uri()).pads(PadUse.ON_THE_SPOT);
  }

  @Test
  void aPassingFaultIsRetriedWithTheSameBytes() {
    try (FakeServer server =
            server((exchange, request, output) -> {
              switch (bodies.size()) {
                case 1 -> exchange.sendResponseHeaders(503, -1);
                case 2 -> throw new IOException("drops the connection");
                case 3 -> exchange.sendResponseHeaders(502, -1);
                default -> FakeServer.reply(exchange, request, output);
              }
            });
        Classifier classifier = client(server).open()) {
      classifier.classify(Fixtures.TROUSER);
      assertThat(bodies).hasSize(4).allSatisfy(body -> assertThat(body).isEqualTo(bodies.get(0)));
    }
  }

  @Test
  void retriesEndAtTheirLimitOrAtTheDeadline() {
    try (FakeServer server =
            server((exchange, request, output) -> exchange.sendResponseHeaders(503, -1));
        Classifier patient = client(server).open();
        Classifier hurried = client(server).deadline(Duration.ofMillis(400)).open()) {
      assertThatThrownBy(() -> patient.classify(Fixtures.TROUSER))
          .isInstanceOf(ServerException.class)
          .hasMessageContaining("503");
      assertThat(bodies).hasSize(8);
      assertThatThrownBy(() -> hurried.classify(Fixtures.TROUSER))
          .isInstanceOf(ServerException.class);
      assertThat(bodies).hasSizeLessThan(8 + 6);
    }
  }

  @Test
  void aWrongReplyIsNotRetried() {
    try (FakeServer server =
            server((exchange, request, output) ->
                FakeServer.reply(
                    exchange, request, TensorData.allocate(output.type(), output.shape())));
        Classifier classifier = client(server).open()) {
      assertThatThrownBy(() -> classifier.classify(Fixtures.TROUSER))
          .hasMessageContaining("failed the check");
      assertThat(bodies).hasSize(1);
    }
  }

  @Test
  void fuzzedRepliesGiveTheRightAnswerOrARefusal() {
    Random random = new Random(25);
    try (FakeServer server =
            server((exchange, request, output) -> {
              byte[] json = request.binaryReply("any", output);
              boolean structural = random.nextBoolean();
              json =
                  structural
                      ? Mutations.ofJson(Json.MAPPER.readTree(json), random)
                          .toString()
                          .getBytes(UTF_8)
                      : json;
              byte[] body =
                  ByteBuffer.allocate(json.length + output.bytes().remaining())
                      .put(json)
                      .put(output.bytes())
                      .array();
              body = structural ? body : Mutations.ofBytes(body, random);
              exchange
                  .getResponseHeaders()
                  .add(InferMessage.HEADER_LENGTH, Integer.toString(json.length));
              exchange.sendResponseHeaders(200, body.length);
              exchange.getResponseBody().write(body);
            });
        Classifier embedded = Classifier.builder(Fixtures.TINY).open();
        Classifier classifier = client(server).open()) {
      Image image = Image.read(Fixtures.TROUSER);
      float[] truth = embedded.classify(image).probabilities();
      int refused = 0;
      for (int i = 0; i < 1000; i++) {
        Throwable failure =
            catchThrowable(
                () -> assertThat(classifier.classify(image).probabilities()).isEqualTo(truth));
        Mutations.assertClear(failure, i);
        refused += failure instanceof ServerException ? 1 : 0;
      }
      assertThat(refused).isGreaterThan(500);
    }
  }

  private static void assertRefused(String words, Servers.Behaviour behaviour) {
    try (FakeServer server = Servers.of(Fixtures.of("csps"), behaviour);
        Classifier classifier =
            Classifier.builder(Fixtures.of("csps")).server(server.uri()).acceptLeak().open()) {
      Throwable failure = catchThrowable(() -> classifier.classify(Fixtures.TROUSER));
      assertThat(failure).isInstanceOf(ServerException.class).hasMessageContaining(words);
      Mutations.assertClear(failure, words);
    }
  }

  private static Servers.Behaviour replying(TensorData output) {
    return (exchange, request, _) -> FakeServer.reply(exchange, request, output);
  }

  @Test
  void aHostileReplyIsRefusedInOneLine() {
    assertRefused("[1, 784]", replying(TensorData.allocate(DataType.FP32, 1, 784)));
    assertRefused(
        "longer than the model allows",
        replying(TensorData.allocate(DataType.FP32, 50, 1, 28, 28)));
    assertRefused(
        "not a finite number",
        replying(TensorData.ofFloats(new int[] {1, 1, 28, 28}, new float[] {Float.NaN})));
    assertRefused("malformed", (exchange, _, _) -> exchange.sendResponseHeaders(200, -1));
    assertRefused("204", (exchange, _, _) -> exchange.sendResponseHeaders(204, -1));
    assertRefused(
        "307: go [2Jaway",
        (exchange, _, _) -> {
          exchange.getResponseHeaders().add("Location", "/elsewhere");
          exchange.sendResponseHeaders(307, 0);
          exchange.getResponseBody().write("go\n\u001b[2Jaway".getBytes(UTF_8));
        });
  }

  @Test
  void aReplyThatTricklesIsCutOff() {
    try (FakeServer server =
            server((exchange, _, _) -> {
              exchange.sendResponseHeaders(200, 0);
              for (int i = 0; i < 400; i++) {
                exchange.getResponseBody().write(' ');
                exchange.getResponseBody().flush();
                LockSupport.parkNanos(50_000_000);
              }
            });
        Classifier classifier = client(server).deadline(Duration.ofMillis(500)).open()) {
      assertThatThrownBy(() -> classifier.classify(Fixtures.TROUSER))
          .isInstanceOf(ServerException.class)
          .hasMessageContaining("did not answer within 500 ms");
    }
  }
}
