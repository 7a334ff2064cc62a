package dev.blindfold.testkit;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.wire.InferMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;

/** A loopback server that claims to hold any model, and leaves inference to a test. */
public final class FakeServer implements AutoCloseable {
  private final HttpServer http;

  static {
    // Otherwise each reply waits 40 ms for an acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  public FakeServer(HttpHandler infer) throws IOException {
    http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    http.createContext(
        "/",
        exchange -> {
          try (exchange) {
            if (exchange.getRequestMethod().equals("GET")) {
              exchange.sendResponseHeaders(200, -1);
            } else {
              infer.handle(exchange);
            }
          }
        });
    http.start();
  }

  public static InferMessage parse(HttpExchange exchange, byte[] body) {
    return InferMessage.parseRequest(
        ByteBuffer.wrap(body),
        exchange.getRequestHeaders().getFirst(InferMessage.HEADER_LENGTH),
        (type, shape) -> {});
  }

  /** Replies in chunks, as a proxy may. */
  public static void reply(HttpExchange exchange, InferMessage request, TensorData output)
      throws IOException {
    byte[] json = request.binaryReply("any", output);
    exchange.getResponseHeaders().add(InferMessage.HEADER_LENGTH, Integer.toString(json.length));
    exchange.sendResponseHeaders(200, 0);
    exchange
        .getResponseBody()
        .write(
            ByteBuffer.allocate(json.length + output.bytes().remaining())
                .put(json)
                .put(output.bytes())
                .array());
  }

  public URI uri() {
    return URI.create("http://127.0.0.1:" + http.getAddress().getPort());
  }

  @Override
  public void close() {
    http.stop(0);
  }
}
