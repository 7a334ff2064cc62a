package dev.blindfold.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.core.Closing;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.Token;
import dev.blindfold.core.wire.InferMessage;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One kept-alive HTTP/1.1 connection, driven on the caller's thread. It follows no redirect. The
 * JDK's own clients cost several times the processor time for each round.
 */
final class HttpConnection implements AutoCloseable {
  /**
   * Most requests fit, and so wake the server once and not once for the headers and again for the
   * tensor.
   */
  private static final int BUFFER = 72 << 10;

  /** How much of an error's body is read. */
  private static final int MAX_ERROR = 1024;

  /** Socket timeouts bound one read, not a trickling reply or a blocked write; this bounds all. */
  private static final ScheduledThreadPoolExecutor WATCHDOG =
      new ScheduledThreadPoolExecutor(
          1,
          task -> {
            Thread thread = new Thread(task, "blindfold-deadlines");
            thread.setDaemon(true);
            return thread;
          });

  static {
    WATCHDOG.setRemoveOnCancelPolicy(true);
  }

  private final Endpoint server;
  private final Socket socket;
  private final ResponseReader in;
  private final OutputStream out;

  /** The socket, or TLS on top of it. */
  private final Socket transport;

  private @Nullable ScheduledFuture<?> check;
  private long checkDue;
  private volatile boolean busy;
  private volatile long deadline;
  private volatile boolean expired;

  /**
   * A request.
   *
   * @param start all of it up to its tensor's bytes
   * @param input null for a GET
   * @param limit the most bytes in the reply's body
   * @param space where that body goes, if it fits
   * @param likely the head that the reply will probably have
   */
  record Call(
      byte[] start,
      @Nullable TensorData input,
      long limit,
      byte[] space,
      ResponseReader.@Nullable Head likely) {}

  /** A reply of at most the length that was allowed, and the bytes that the exchange moved. */
  record Reply(
      ResponseReader.Head head, ByteBuffer body, boolean keepAlive, long bytesUp, long bytesDown) {
    @Nullable String headerLength() {
      return head.field(InferMessage.HEADER_LENGTH);
    }
  }

  HttpConnection(Endpoint server, long deadline) throws IOException {
    this.server = server;
    socket = Sockets.connect(server, deadline);
    begin(deadline);
    try {
      transport = server.isTls() ? Sockets.secure(socket, server) : socket;
      in = new ResponseReader(transport.getInputStream());
      out = new BufferedOutputStream(transport.getOutputStream(), BUFFER);
    } catch (IOException e) {
      close();
      throw explained(e);
    }
  }

  /**
   * Whether nothing has arrived since the last reply ended. Anything that has, such as a 408 or a
   * second reply, would be taken for the next request's answer (RFC 9112, section 9.2).
   */
  boolean isQuiet() {
    try {
      return !in.hasUnread()
          && socket.getInputStream().available() == 0
          && (!server.isTls() || transport.getInputStream().available() == 0);
    } catch (IOException e) {
      return false;
    }
  }

  Reply exchange(Call call, long until) throws IOException {
    begin(until);
    try {
      long received = in.received();
      byte[] start = call.start();
      ByteBuffer tensor = call.input() == null ? ByteBuffer.allocate(0) : call.input().bytes();
      ResponseReader.Head head = roundTrip(start, tensor, call.likely());
      boolean ok = head.status() == 200;
      ByteBuffer body = in.body(head, ok ? Math.toIntExact(call.limit()) : MAX_ERROR, call.space());
      if (ok && body.remaining() > call.limit()) {
        throw new ServerException("the reply from " + server + " is longer than the model allows");
      }
      return new Reply(
          head,
          body,
          ok && head.persistent(),
          (long) start.length + tensor.remaining(),
          in.received() - received);
    } catch (ResponseReader.Malformed e) {
      throw new ServerException("the server at " + server + " does not speak HTTP", e);
    } catch (IOException e) {
      throw explained(e);
    } finally {
      busy = false;
    }
  }

  private ResponseReader.Head roundTrip(
      byte[] start, ByteBuffer tensor, ResponseReader.@Nullable Head likely) throws IOException {
    try {
      out.write(start);
      out.write(tensor.array(), tensor.arrayOffset(), tensor.remaining());
      out.flush();
    } catch (IOException cut) {
      // A server may refuse a request and close before it has read it all (RFC 9112, section 9.5).
      ResponseReader.Head early = in.head();
      if (early.status() == 200) {
        throw cut;
      }
      return early;
    }
    return in.head(likely);
  }

  /**
   * A GET of {@code path}, or a POST of {@code input} up to its tensor's bytes. Without
   * Accept-Encoding, any coding would be acceptable.
   */
  static byte[] start(Endpoint server, String path, @Nullable TensorData input, String id) {
    Token token = server.token();
    StringBuilder text =
        new StringBuilder(512)
            .append(input == null ? "GET " : "POST ")
            .append(path)
            .append(" HTTP/1.1\r\nHost: ")
            .append(server.address().getRawAuthority())
            .append("\r\nAccept-Encoding: identity\r\n");
    if (token != null) {
      text.append("Authorization: ").append(token.header()).append("\r\n");
    }
    byte[] json = input == null ? new byte[0] : InferMessage.binaryRequest(input, id);
    if (input != null) {
      text.append("Content-Type: application/octet-stream\r\nContent-Length: ")
          .append(json.length + input.bytes().remaining())
          .append("\r\n" + InferMessage.HEADER_LENGTH + ": ")
          .append(json.length)
          .append("\r\n");
    }
    byte[] head = text.append("\r\n").toString().getBytes(UTF_8);
    return ByteBuffer.allocate(head.length + json.length).put(head).put(json).array();
  }

  private void begin(long until) {
    deadline = until;
    busy = true;
    watch();
  }

  /**
   * A check that is due in time serves later rounds too, so the watchdog wakes about once for each
   * timeout.
   */
  private synchronized void watch() {
    if (busy && (check == null || deadline - checkDue < 0)) {
      cancelCheck();
      checkDue = deadline;
      check =
          WATCHDOG.schedule(
              this::checkDeadline, checkDue - System.nanoTime(), TimeUnit.NANOSECONDS);
    }
  }

  private synchronized void checkDeadline() {
    cancelCheck();
    if (busy && System.nanoTime() - deadline >= 0) {
      expired = true;
      close();
    }
    watch();
  }

  private synchronized void cancelCheck() {
    if (check != null) {
      check.cancel(false);
      check = null;
    }
  }

  private IOException explained(IOException failure) {
    return expired ? new SocketTimeoutException() : failure;
  }

  @Override
  public void close() {
    busy = false;
    cancelCheck();
    Closing.quietly(socket);
  }
}
