package dev.blindfold.server;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.ConnectionMetaData;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/**
 * Closes a connection whose request takes too long, counted from its first byte: a TLS handshake or
 * headers that trickle in never reach a handler, and never look idle. A connection that has been
 * upgraded from HTTP has only its idle timeout.
 */
final class Deadlines extends Handler.Wrapper {
  /** One sweep now and then is cheaper than a timer for every request. */
  private static final long SWEEP_MILLIS = 250;

  private final Connector connector;
  private final long timeoutNanos;
  private final Map<Connection, Watch> watches = new ConcurrentHashMap<>();

  Deadlines(Connector connector, Duration timeout, Handler handler) {
    super(handler);
    this.connector = connector;
    this.timeoutNanos = timeout.toNanos();
    connector.addEventListener(
        new Connection.Listener() {
          @Override
          public void onOpened(Connection connection) {
            if (connection instanceof ConnectionMetaData) {
              watches.put(connection, new Watch(connection));
            }
          }

          @Override
          public void onClosed(Connection connection) {
            watches.remove(connection);
          }
        });
  }

  /** Where one HTTP connection is in its request. */
  private final class Watch {
    /** The connection that counts the socket's own bytes, beneath any TLS. */
    private final Connection socket;

    private long bytesBefore;
    private boolean begun;
    private boolean handling;
    private long since;

    Watch(Connection http) {
      socket =
          http.getEndPoint() instanceof EndPoint.Wrapper tls ? tls.unwrap().getConnection() : http;
    }

    private void begin(long now) {
      if (!begun) {
        begun = true;
        since = now;
      }
    }

    synchronized void enter() {
      begin(System.nanoTime());
      handling = true;
    }

    synchronized void leave() {
      begun = false;
      handling = false;
      bytesBefore = socket.getBytesIn();
    }

    synchronized boolean isOverdue(long now) {
      if (socket.getBytesIn() > bytesBefore) {
        begin(now);
      }
      return begun && now - since > timeoutNanos;
    }

    synchronized boolean isHandling() {
      return handling;
    }
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) throws Exception {
    Watch watch = watches.get(request.getConnectionMetaData().getConnection());
    if (watch != null) {
      watch.enter();
      Request.addCompletionListener(request, _ -> watch.leave());
    }
    return super.handle(request, response, callback);
  }

  @Override
  protected void doStart() throws Exception {
    super.doStart();
    sweep();
  }

  private void sweep() {
    if (isRunning()) {
      getServer().getScheduler().schedule(this::sweep, SWEEP_MILLIS, TimeUnit.MILLISECONDS);
    }
    long now = System.nanoTime();
    for (Watch watch : watches.values()) {
      if (watch.isOverdue(now)) {
        watch.socket.getEndPoint().close(new TimeoutException());
      }
    }
    if (connector.isShutdown()) {
      hurryAllButRequests();
    }
  }

  /**
   * Jetty's own way to stop shortens every connection's idle timeout, which fails a request that
   * pauses.
   */
  private void hurryAllButRequests() {
    Set<EndPoint> busy =
        watches.values().stream()
            .filter(Watch::isHandling)
            .map(watch -> watch.socket.getEndPoint())
            .collect(Collectors.toSet());
    for (EndPoint socket : connector.getConnectedEndPoints()) {
      if (!busy.contains(socket)) {
        socket.setIdleTimeout(SWEEP_MILLIS);
      }
    }
  }
}
