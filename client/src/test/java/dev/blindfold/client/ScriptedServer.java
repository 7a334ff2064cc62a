package dev.blindfold.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.blindfold.core.TensorData;
import dev.blindfold.core.wire.InferMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ServerSocketFactory;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;

/** A loopback server that writes whatever bytes a test likes around a model's right replies. */
final class ScriptedServer implements AutoCloseable {
  private static final String READY = "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n";

  final AtomicInteger connections = new AtomicInteger();
  final AtomicInteger queries = new AtomicInteger();

  /** The connection that was accepted last. */
  volatile Socket latest;

  private final ServerSocket listener;

  /** Bytes are characters from 0 to 255. */
  interface Script {
    /** What to send for query number {@code query}, from 0; null to close the connection. */
    String answer(int query, String rightReply);
  }

  ScriptedServer(Path model, Script script) throws IOException {
    this(model, script, ServerSocketFactory.getDefault());
  }

  ScriptedServer(Path model, Script script, ServerSocketFactory sockets) throws IOException {
    listener = sockets.createServerSocket(0, 0, InetAddress.ofLiteral("127.0.0.1"));
    Thread.ofPlatform()
        .daemon()
        .start(() -> {
          try {
            while (true) {
              Socket socket = listener.accept();
              socket.setTcpNoDelay(true);
              latest = socket;
              connections.incrementAndGet();
              Thread.ofPlatform().daemon().start(() -> serve(socket, model, script));
            }
          } catch (IOException closed) {
            // The test is over.
          }
        });
  }

  private void serve(Socket socket, Path model, Script script) {
    try (socket;
        DefaultBHttpServerConnection http =
            new DefaultBHttpServerConnection("http", Http1Config.DEFAULT)) {
      http.bind(socket);
      for (ClassicHttpRequest request; (request = http.receiveRequestHeader()) != null; ) {
        String text = READY;
        if (request.getMethod().equals("POST")) {
          http.receiveRequestEntity(request);
          text = script.answer(queries.getAndIncrement(), rightReply(model, request));
        }
        if (text == null) {
          return;
        }
        socket.getOutputStream().write(text.getBytes(ISO_8859_1));
      }
    } catch (IOException | HttpException e) {
      // The client has hung up.
    }
  }

  private static String rightReply(Path model, ClassicHttpRequest request) throws IOException {
    InferMessage message =
        InferMessage.parseRequest(
            ByteBuffer.wrap(request.getEntity().getContent().readAllBytes()),
            request.getFirstHeader(InferMessage.HEADER_LENGTH).getValue(),
            (_, _) -> {});
    TensorData output =
        Servers.graphs(model).run(Servers.graph(request.getPath()), message.tensor());
    String json = new String(message.binaryReply("any", output), ISO_8859_1);
    String body = json + ISO_8859_1.decode(output.bytes());
    return "HTTP/1.1 200 OK\r\n%s: %d\r\nContent-Length: %d\r\n\r\n%s"
        .formatted(InferMessage.HEADER_LENGTH, json.length(), body.length(), body);
  }

  int port() {
    return listener.getLocalPort();
  }

  Endpoint endpoint() {
    return Endpoint.parse("http://127.0.0.1:" + port());
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
