package dev.blindfold.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.blindfold.core.Graphs;
import dev.blindfold.core.Json;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.layer.KnownAnswers;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.core.model.ServerFolder;
import dev.blindfold.core.wire.InferMessage;
import dev.blindfold.testkit.Fixtures;
import dev.blindfold.testkit.Mutations;
import dev.blindfold.testkit.RawHttp;
import dev.blindfold.testkit.TlsFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many clients, slow clients and bad clients. */
class ServerLoadIT {
  private final List<String> log = new CopyOnWriteArrayList<>();
  private final String infer =
      "POST /v2/models/"
          + ClientFolder.open(Fixtures.TINY).manifest().graph("layer1").servedName()
          + "/infer";
  private final byte[] json =
      "{\"inputs\":[{\"name\":\"input\",\"datatype\":\"INT32\",\"shape\":[1,4],\"data\":[31337,2,3,4]}]}"
          .getBytes(UTF_8);

  private InferenceServer.Builder builder() {
    return InferenceServer.builder(List.of(Fixtures.TINY, Fixtures.of("pad"), Fixtures.of("hdc")))
        .port(0)
        .log(log::add);
  }

  private static double metric(URI server, String name) throws IOException {
    return RawHttp.once(server, "GET /metrics", "", new byte[0])
        .text()
        .lines()
        .filter(line -> line.startsWith(name))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  private static void awaitQueue(URI server, boolean empty) throws IOException {
    for (int i = 0; i < 1000 && (metric(server, "blindfold_queue_bytes") == 0) != empty; i++) {
      LockSupport.parkNanos(10_000_000);
    }
    assertThat(metric(server, "blindfold_queue_bytes") == 0).isEqualTo(empty);
  }

  @Test
  void clientsOfSeveralGraphsGetTheirOwnAnswers() throws IOException {
    try (InferenceServer server = builder().start()) {
      IntStream.range(0, 48)
          .mapToObj(i ->
              CompletableFuture.runAsync(
                  () ->
                      askKnownLayer(
                          server, i % 3 == 0 ? "exactness-grouped" : "exactness", 1 + i % 4, i),
                  Thread::startVirtualThread))
          .toList()
          .forEach(CompletableFuture::join);
      assertThat(metric(server.uri(), "blindfold_requests_total")).isEqualTo(48);
      awaitQueue(server.uri(), true);
    }
  }

  private static void askKnownLayer(InferenceServer server, String name, int items, long seed) {
    Random random = new Random(seed);
    int[][] rows =
        Stream.generate(() -> random.ints(512).toArray()).limit(items).toArray(int[][]::new);
    GraphSpec graph = ClientFolder.open(Fixtures.TINY).manifest().graph(name);
    assertThat(
            Requests.infer(server.uri(), graph, TensorData.ofInts(new int[] {items, 512}, rows))
                .ints())
        .isEqualTo(
            Arrays.stream(rows)
                .map(KnownAnswers.LAYERS.get(name)::apply)
                .flatMapToInt(Arrays::stream)
                .toArray());
  }

  @Test
  void uploadsThatSendOnlyHeadersHoldNoRoom() throws IOException {
    try (InferenceServer server = builder().queueBytes(4 << 20).start()) {
      List<RawHttp> stalled = new ArrayList<>();
      for (int i = 0; i < 8; i++) {
        stalled.add(new RawHttp(server.uri()));
        stalled.getLast().begin(infer, "", 16 << 20);
        stalled.getLast().write(json);
      }
      awaitQueue(server.uri(), false);
      assertThat(metric(server.uri(), "blindfold_queue_bytes")).isLessThan(1 << 20);
      // The largest batch, which runs in slices and leaves in pieces.
      GraphSpec graph = ClientFolder.open(Fixtures.of("pad")).manifest().graph("layer1");
      TensorData batch =
          TensorData.ofInts(
              new int[] {graph.maxBatch(), 784},
              new Random(1).ints(graph.maxBatch() * 784L).toArray());
      try (Graphs whole = ServerFolder.open(Fixtures.of("pad")).load()) {
        assertThat(
                Requests.infer(server.uri(), graph, batch)
                    .bytes()
                    .mismatch(whole.run("layer1", batch).bytes()))
            .isEqualTo(-1);
      }
      for (RawHttp http : stalled) {
        http.close();
      }
      awaitQueue(server.uri(), true);
    }
  }

  @Test
  void aClientThatIsRefusedAsItSendsReadsItsRefusalAndAStalledOneGivesWay() throws IOException {
    byte[] large = Arrays.copyOf(json, 12 << 20);
    Arrays.fill(large, json.length, large.length, (byte) ' ');
    try (InferenceServer server = builder().queueBytes(16 << 20).start();
        RawHttp stalled = new RawHttp(server.uri())) {
      stalled.begin(infer, "", large.length);
      stalled.write(Arrays.copyOf(large, large.length - 1));
      assertThat(RawHttp.once(server.uri(), infer, "", json).status()).isEqualTo(200);
      assertThat(RawHttp.once(server.uri(), "POST /v2/models/other/infer", "", large).status())
          .isEqualTo(404);
      RawHttp.Reply reply = RawHttp.once(server.uri(), infer, "", large);
      for (int i = 0; i < 100 && reply.status() != 200; i++) {
        assertThat(reply.text()).contains(" 503 ", "Retry-After", "busy");
        LockSupport.parkNanos(200_000_000);
        reply = RawHttp.once(server.uri(), infer, "", large);
      }
      assertThat(reply.status()).isEqualTo(200);
      stalled.write(new byte[] {' '});
      assertThat(stalled.reply().status()).isEqualTo(503);
      awaitQueue(server.uri(), true);
    }
  }

  /** The first bytes of a request, of its body and of a TLS handshake. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "GET /v2 HTTP/1.1\r\nX: ",
        "POST /v2 HTTP/1.1\r\nHost: x\r\nContent-Length: 9999\r\n\r\n",
        "\26\3\3\77\0"
      })
  void whatTricklesInIsCutOffAtTheTimeout(String start, @TempDir Path folder) throws Exception {
    InferenceServer.Builder builder =
        InferenceServer.builder(List.of(Fixtures.TINY))
            .port(0)
            .log(log::add)
            .timeout(Duration.ofMillis(100));
    if (!start.contains("HTTP")) {
      TlsFiles files = TlsFiles.create(folder, "EC", true);
      builder.tls(files.certificate(), files.key());
    }
    try (InferenceServer server = builder.start();
        RawHttp http = new RawHttp(server.uri())) {
      http.write(start.getBytes(UTF_8));
      assertThatIOException()
          .isThrownBy(() -> {
            for (int i = 0; i < 500; i++) {
              http.write(new byte[] {'x'});
              LockSupport.parkNanos(20_000_000);
            }
          });
    }
  }

  @Test
  void theTimeoutDoesNotCountAConnectionsRest() throws IOException {
    byte[] probe = "GET /v2/health/live HTTP/1.1\r\nHost: x\r\n\r\n".getBytes(UTF_8);
    try (InferenceServer server = builder().timeout(Duration.ofSeconds(1)).start();
        RawHttp http = new RawHttp(server.uri())) {
      RawHttp.once(server.uri(), "GET /v2/health/live", "", new byte[0]);
      http.write(probe);
      LockSupport.parkNanos(1_600_000_000);
      assertThat(http.send("GET /v2/health/ready", "", new byte[0]).text())
          .contains("\"live\"", "\"ready\"");
    }
  }

  @Test
  void stoppingFinishesARequestThatPausesAndClosesIdleConnections() throws IOException {
    try (SmallServer server = new SmallServer(Fixtures.TINY);
        RawHttp idle = new RawHttp(server.uri());
        RawHttp http = new RawHttp(server.uri())) {
      http.begin(infer, "", json.length);
      awaitQueue(server.uri(), false);
      server.terminate();
      assertThat(idle.reply().status()).isZero();
      LockSupport.parkNanos(400_000_000);
      http.write(json);
      assertThat(http.reply().status()).isEqualTo(200);
    }
  }

  @Test
  void fuzzedRequestsAreAnsweredOrRefusedAndNoPayloadIsLogged() throws IOException {
    Random random = new Random(24);
    TensorData tensor = TensorData.ofInts(new int[] {1, 4}, new int[] {31337, 2, 3, 4});
    byte[] head = InferMessage.binaryRequest(tensor);
    byte[] binary = ByteBuffer.allocate(head.length + 16).put(head).put(tensor.bytes()).array();
    try (InferenceServer server = builder().start()) {
      for (int i = 0; i < 1500; i++) {
        RawHttp.Reply reply =
            switch (i % 3) {
              case 0 -> RawHttp.once(server.uri(), infer, "", Mutations.ofBytes(json, random));
              case 1 ->
                  RawHttp.once(
                      server.uri(),
                      infer,
                      "",
                      Mutations.ofJson(Json.MAPPER.readTree(json), random)
                          .toString()
                          .getBytes(UTF_8));
              default ->
                  RawHttp.once(
                      server.uri(),
                      infer,
                      InferMessage.HEADER_LENGTH
                          + ": "
                          + (head.length + random.nextInt(9) / 8 * random.nextInt(-200, 200))
                          + "\r\n",
                      Mutations.ofBytes(binary, random));
            };
        assertThat(reply.status()).as("%d: %s", i, reply.text()).isIn(200, 400);
        assertThat(reply.text())
            .contains(reply.status() == 200 ? "\"outputs\"" : "\"error\"")
            .doesNotContain("Exception");
      }
      assertThat(RawHttp.once(server.uri(), "GET /%%", "", new byte[0]).text())
          .contains(" 400 ", "\"error\"");
      assertThat(RawHttp.once(server.uri(), infer, "Content-Encoding: gzip\r\n", json).status())
          .isEqualTo(415);
      assertThat(RawHttp.once(server.uri(), infer, "", json).status()).isEqualTo(200);
      awaitQueue(server.uri(), true);
    }
    assertThat(log).hasSizeGreaterThan(1000).noneMatch(line -> line.contains("31337"));
  }

  @Test
  void underASmallHeapHugeClaimsAndHugeJsonAreRefused() throws IOException {
    try (SmallServer small = new SmallServer(Fixtures.TINY)) {
      URI server = small.uri();
      String start = "{\"inputs\":[{\"name\":\"input\",\"datatype\":\"INT32\",";
      for (String body :
          List.of(
              start + "\"shape\":[500000000,4],\"parameters\":{\"binary_data_size\":8000000000}}]}",
              start + "\"shape\":[1,4],\"data\":[" + "{},".repeat(5_000_000) + "1]}]}",
              "{\"x\":[" + "{},".repeat(5_000_000) + "1]}",
              "{\"id\":\"" + "x".repeat(15_000_000) + "\"}",
              "{\"x\":" + "[".repeat(1_000_000))) {
        assertThat(RawHttp.once(server, infer, "", body.getBytes(UTF_8)).status()).isEqualTo(400);
      }
      assertThat(RawHttp.once(server, infer, "", json).status()).isEqualTo(200);
    }
  }
}
