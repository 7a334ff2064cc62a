package dev.blindfold.server;

import dev.blindfold.runtime.mpc.Channel;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.eclipse.jetty.io.AbstractConnection;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Invocable;

/** A connection that has been upgraded from HTTP, as a pair of streams for one thread. */
final class LinkConnection extends AbstractConnection implements Connection.UpgradeTo {
  private final Runnable onOpen;
  private CompletableFuture<Void> written = CompletableFuture.completedFuture(null);

  LinkConnection(EndPoint endPoint, Executor executor, Consumer<LinkConnection> onOpen) {
    super(endPoint, executor);
    this.onOpen = () -> onOpen.accept(this);
  }

  @Override
  public void onOpen() {
    super.onOpen();
    onOpen.run();
  }

  /** The other end waits for the upgrade before it sends. */
  @Override
  public void onUpgradeTo(ByteBuffer early) {
    getEndPoint().close();
  }

  /** The reading thread asks for its own wake-ups. */
  @Override
  public void onFillable() {}

  Channel channel(String peer) {
    InputStream in =
        new InputStream() {
          @Override
          public int read() throws IOException {
            byte[] one = readNBytes(1);
            return one.length == 0 ? -1 : one[0] & 0xff;
          }

          @Override
          public int read(byte[] bytes, int offset, int length) throws IOException {
            return receive(ByteBuffer.wrap(bytes, offset, length).slice().limit(0));
          }
        };
    OutputStream out =
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            write(new byte[] {(byte) value});
          }

          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            send(ByteBuffer.wrap(bytes, offset, length));
          }
        };
    return new Channel(peer, in, out, getEndPoint()::close);
  }

  private int receive(ByteBuffer empty) throws IOException {
    int count = getEndPoint().fill(empty);
    while (count == 0) {
      await(when(getEndPoint()::fillInterested));
      count = getEndPoint().fill(empty);
    }
    return count;
  }

  /**
   * Waits only for the message before. What the socket cannot take now leaves while this thread
   * reads.
   */
  private void send(ByteBuffer message) throws IOException {
    await(written);
    if (!getEndPoint().flush(message)) {
      ByteBuffer rest = ByteBuffer.allocate(message.remaining()).put(message).flip();
      written = when(done -> getEndPoint().write(done, rest));
    }
  }

  private static CompletableFuture<Void> when(Consumer<Callback> start) {
    CompletableFuture<Void> done = new CompletableFuture<>();
    start.accept(Callback.from(done, Invocable.InvocationType.NON_BLOCKING));
    return done;
  }

  private static void await(CompletableFuture<Void> done) throws IOException {
    try {
      done.join();
    } catch (CompletionException e) {
      throw new IOException(
          e.getCause() instanceof TimeoutException
              ? "it was idle for too long"
              : "it closed the connection",
          e);
    }
  }
}
