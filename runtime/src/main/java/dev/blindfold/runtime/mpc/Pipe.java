package dev.blindfold.runtime.mpc;

import dev.blindfold.core.LocalRoles;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;

/**
 * One direction of a link within this process. A writer waits only when it is far ahead, and then
 * adds its whole message.
 */
final class Pipe extends InputStream {
  private static final int AHEAD_BYTES = 1 << 20;
  private static final int PIECE_BYTES = 64 << 10;

  private final Deque<ByteBuffer> pieces = new ArrayDeque<>();
  private final Deque<ByteBuffer> spare = new ArrayDeque<>();
  private long unread;
  private boolean closed;

  /** Starts {@code server} on a thread of its own, and gives the other end of its link. */
  static Channel to(String role, String caller, Consumer<Channel> server) {
    Pipe there = new Pipe();
    Pipe back = new Pipe();
    Runnable close =
        () -> {
          there.close();
          back.close();
        };
    Thread.ofPlatform()
        .daemon()
        .name(LocalRoles.THREADS + "-" + role)
        .start(() -> {
          try {
            server.accept(new Channel("the " + caller, there, back.writer(), close));
          } catch (LinkException ended) {
            // The caller has closed the link, or has been told.
          }
        });
    return new Channel("the " + role, back, there.writer(), close);
  }

  OutputStream writer() {
    return new OutputStream() {
      @Override
      public void write(int value) throws IOException {
        write(new byte[] {(byte) value});
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        add(bytes, offset, length);
      }
    };
  }

  private synchronized void add(byte[] bytes, int offset, int length) throws IOException {
    while (unread >= AHEAD_BYTES && !closed) {
      await();
    }
    if (closed) {
      throw new IOException("it closed the connection");
    }
    for (int at = 0; at < length; at += PIECE_BYTES) {
      ByteBuffer piece = spare.isEmpty() ? ByteBuffer.allocate(PIECE_BYTES) : spare.pop().clear();
      pieces.add(piece.put(bytes, offset + at, Math.min(PIECE_BYTES, length - at)).flip());
    }
    unread += length;
    notifyAll();
  }

  @Override
  public int read() throws IOException {
    byte[] one = readNBytes(1);
    return one.length == 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public synchronized int read(byte[] bytes, int offset, int most) throws IOException {
    while (pieces.isEmpty() && !closed) {
      await();
    }
    ByteBuffer first = pieces.peek();
    if (first == null) {
      return -1;
    }
    int length = Math.min(most, first.remaining());
    unread -= length;
    if (!first.get(bytes, offset, length).hasRemaining()) {
      spare.push(pieces.remove());
      // A writer that woke for every piece would cost more than it copies.
      if (unread < AHEAD_BYTES / 2) {
        notifyAll();
      }
    }
    return length;
  }

  @SuppressWarnings("WaitNotInLoop") // Its callers loop.
  private synchronized void await() throws InterruptedIOException {
    try {
      wait();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the thread was interrupted");
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    notifyAll();
  }
}
