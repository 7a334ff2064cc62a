package dev.blindfold.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.core.TensorData;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.core.wire.InferMessage;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;

/** An outside client that sends binary tensors. */
final class Requests {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private Requests() {}

  static HttpResponse<byte[]> send(URI server, GraphSpec graph, TensorData input) {
    byte[] head = InferMessage.binaryRequest(input);
    return HTTP.sendAsync(
            HttpRequest.newBuilder(server.resolve("/v2/models/" + graph.servedName() + "/infer"))
                .header(InferMessage.HEADER_LENGTH, Integer.toString(head.length))
                .POST(
                    HttpRequest.BodyPublishers.concat(
                        HttpRequest.BodyPublishers.ofByteArray(head),
                        HttpRequest.BodyPublishers.ofByteArray(input.bytes().array())))
                .build(),
            HttpResponse.BodyHandlers.ofByteArray())
        .join();
  }

  static TensorData infer(URI server, GraphSpec graph, TensorData input) {
    HttpResponse<byte[]> reply = send(server, graph, input);
    assertThat(reply.statusCode()).isEqualTo(200);
    return InferMessage.parseReply(
            ByteBuffer.wrap(reply.body()),
            reply.headers().firstValue(InferMessage.HEADER_LENGTH).orElseThrow())
        .tensor();
  }
}
