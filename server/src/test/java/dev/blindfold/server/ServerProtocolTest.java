package dev.blindfold.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.core.Json;
import dev.blindfold.core.layer.KnownAnswers;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.testkit.Fixtures;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The server as an outside client sees it. */
class ServerProtocolTest {
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final InferenceServer server =
      InferenceServer.start(Fixtures.of("pad/server"), "127.0.0.1", 0);
  private final GraphSpec graph =
      ClientFolder.open(Fixtures.of("pad")).manifest().graph("exactness");
  private final String route = "/v2/models/" + graph.servedName();

  @AfterEach
  void stop() {
    server.close();
  }

  private JsonNode call(String path, String body, int status)
      throws IOException, InterruptedException {
    HttpRequest.Builder request = HttpRequest.newBuilder(server.uri().resolve(path));
    HttpResponse<String> response =
        http.send(
            (body == null ? request : request.POST(HttpRequest.BodyPublishers.ofString(body)))
                .build(),
            HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
    return Json.MAPPER.readTree(response.body());
  }

  private static String request(int[] data, int... shape) {
    return Json.write(
        Map.of(
            "inputs",
            List.of(Map.of("name", "input", "datatype", "INT32", "shape", shape, "data", data))));
  }

  @Test
  void healthAndMetadata() throws Exception {
    assertThat(call("/v2/health/ready", null, 200).get("ready").asBoolean()).isTrue();
    assertThat(call("/v2", null, 200).get("extensions").toString()).contains("binary_tensor_data");
    assertThat(call(route + "/versions/1", null, 200).at("/inputs/0/shape"))
        .hasToString("[-1,512]");
  }

  @Test
  void inferenceWithJsonTensors() throws Exception {
    int[] x = new Random(16).ints(512).toArray();
    assertThat(
            Json.MAPPER.treeToValue(
                call(route + "/infer", request(x, 1, 512), 200).at("/outputs/0/data"), int[].class))
        .isEqualTo(KnownAnswers.LAYERS.get("exactness").apply(x));
  }

  @Test
  void errorsHaveTheProtocolsShapeAndTheServerStaysUp() throws Exception {
    assertThat(call("/v2/models/other/infer", "{}", 404).get("error").asString())
        .contains("no such model");
    assertThat(call(route + "/infer", null, 405).has("error")).isTrue();
    assertThat(call(route + "/infer", "{", 400).get("error").asString()).contains("JSON");
    assertThat(call(route + "/infer", request(new int[3], 1, 3), 400).get("error").asString())
        .contains("[-1, 512]");
    assertThat(call(route + "/infer", request(new int[0], 0, 512), 400).has("error")).isTrue();
    assertThat(call(route + "/ready", null, 200).get("ready").asBoolean()).isTrue();
  }

  @Test
  void aBodyThatClaimsGigabytesIsRefusedUnread() throws IOException {
    try (Socket socket = new Socket(server.uri().getHost(), server.uri().getPort())) {
      socket
          .getOutputStream()
          .write(
              ("POST "
                      + route
                      + "/infer HTTP/1.1\r\nHost: x\r\nContent-Length: 9000000000\r\n\r\n{")
                  .getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
          .isEqualTo("HTTP/1.1 413");
    }
  }
}
