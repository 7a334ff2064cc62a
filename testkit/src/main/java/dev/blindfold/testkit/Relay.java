package dev.blindfold.testkit;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A loopback port that passes connections on to a server, counts their bytes, and can cut one. */
public final class Relay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final ByteArrayOutputStream sent = new ByteArrayOutputStream();
  private final AtomicLong up = new AtomicLong();
  private final AtomicLong down = new AtomicLong();
  private final AtomicLong untilCut = new AtomicLong(Long.MAX_VALUE);
  private volatile @Nullable URI server;

  /** With no server, it closes each connection at once. */
  public Relay(@Nullable URI server) throws IOException {
    this.server = server;
    Thread.startVirtualThread(this::accept);
  }

  public void leadTo(URI other) {
    server = other;
  }

  public URI uri() {
    return URI.create("http://127.0.0.1:" + listener.getLocalPort());
  }

  /** Cuts the connection that brings the server's next byte after this many. */
  public void cutAfter(long bytes) {
    untilCut.set(bytes);
  }

  /** The bytes to the server and from it, since the last call. */
  public List<Long> takeCounts() {
    return List.of(up.getAndSet(0), down.getAndSet(0));
  }

  /** The bytes to the server since the last call, as Latin-1. */
  public String takeSent() {
    String taken = sent.toString(StandardCharsets.ISO_8859_1);
    sent.reset();
    return taken;
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        Socket near = listener.accept();
        sockets.add(near);
        URI target = server;
        if (target == null) {
          near.close();
        } else {
          Socket far = new Socket(target.getHost(), target.getPort());
          Thread.startVirtualThread(() -> copy(near, far, true));
          Thread.startVirtualThread(() -> copy(far, near, false));
        }
      } catch (IOException closed) {
        // The loop's condition tells.
      }
    }
  }

  private void copy(Socket from, Socket to, boolean toServer) {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[1 << 16];
      for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
        (toServer ? up : down).addAndGet(count);
        if (toServer) {
          sent.write(buffer, 0, count);
        } else if (untilCut.addAndGet(-count) < 0) {
          to.getOutputStream()
              .write(buffer, 0, (int) Math.max(0, count + untilCut.getAndSet(Long.MAX_VALUE)));
          return;
        }
        to.getOutputStream().write(buffer, 0, count);
      }
    } catch (IOException closed) {
      // Closing both is all that there is to do.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
