package dev.blindfold.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;

/** One connection that sends whatever a test likes, as slowly as it likes. */
public final class RawHttp implements AutoCloseable {
  private final Socket socket;

  /** The status is 0 if the server closed the connection. */
  public record Reply(int status, String text) {}

  public RawHttp(URI server) throws IOException {
    socket = new Socket(server.getHost(), server.getPort());
    socket.setSoTimeout(20_000);
  }

  public void begin(String line, String headers, long length) throws IOException {
    write(
        (line
                + " HTTP/1.1\r\nHost: x\r\nConnection: close\r\n"
                + headers
                + "Content-Length: "
                + length
                + "\r\n\r\n")
            .getBytes(UTF_8));
  }

  public void write(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  public Reply send(String line, String headers, byte[] body) throws IOException {
    begin(line, headers, body.length);
    write(body);
    return reply();
  }

  public Reply reply() throws IOException {
    String text = new String(socket.getInputStream().readAllBytes(), UTF_8);
    return new Reply(text.isEmpty() ? 0 : Integer.parseInt(text.substring(9, 12)), text);
  }

  public static Reply once(URI server, String line, String headers, byte[] body)
      throws IOException {
    try (RawHttp http = new RawHttp(server)) {
      return http.send(line, headers, body);
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
