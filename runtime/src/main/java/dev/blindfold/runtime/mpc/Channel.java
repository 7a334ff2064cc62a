package dev.blindfold.runtime.mpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.core.BlindfoldException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/**
 * One end of a link. What is written leaves as one message, at {@link #flush}.
 *
 * <p>Leader and follower both send before they receive. So that large messages cannot block each
 * other, the follower's stream must take one whole message without waiting for the leader to read
 * it.
 */
public final class Channel implements AutoCloseable {
  private static final int MAX_TEXT = 1024;
  private static final int STREAMED_WORDS = 32 << 10;
  private static final int KEPT_BYTES = 512 << 10;
  private static final Duration WATCH = Duration.ofMillis(500);
  private static final ValueLayout.OfInt WORD =
      ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  private final String peer;
  private final InputStream in;
  private final OutputStream out;
  private final Runnable close;
  private final byte[] received = new byte[64 << 10];
  private int position;
  private int limit;
  private byte[] pending = new byte[4096];
  private int length;
  private volatile long busySince = System.nanoTime();
  private volatile boolean busy = true;
  private volatile boolean overdue;
  private volatile boolean closed;

  /** Errors call the other end {@code peer}. */
  public Channel(String peer, InputStream in, OutputStream out, Runnable close) {
    this.peer = peer;
    this.in = in;
    this.out = out;
    this.close = close;
  }

  /** From now on it is in a handshake or a query, which must end in time. A new channel is. */
  void busy() {
    busySince = System.nanoTime();
    busy = true;
  }

  /** From now on it waits for the next query, and holds little memory. */
  void idle() {
    busy = false;
    pending = pending.length > KEPT_BYTES && length == 0 ? new byte[0] : pending;
  }

  /**
   * Closes it if a handshake or a query takes longer than this, however steadily its bytes trickle.
   */
  public Channel within(Duration timeout) {
    Thread.startVirtualThread(() -> {
      while (!closed) {
        LockSupport.parkNanos(WATCH.toNanos());
        if (busy && System.nanoTime() - busySince > timeout.toNanos()) {
          overdue = true;
          close();
        }
      }
    });
    return this;
  }

  Channel write(int[] words, int count) {
    return write(words, 0, count);
  }

  private Channel write(int[] words, int from, int count) {
    int at = reserve(Integer.BYTES * count);
    MemorySegment.copy(words, from, MemorySegment.ofArray(pending), WORD, at, count);
    return this;
  }

  /** For an end that only sends: any number of words leave in messages of a bounded size. */
  void stream(int[] words, int count) {
    for (int from = 0; from < count; from += STREAMED_WORDS) {
      write(words, from, Math.min(STREAMED_WORDS, count - from))
          .flush(Integer.BYTES * STREAMED_WORDS);
    }
  }

  Channel write(int word) {
    return write(new int[] {word}, 1);
  }

  Channel write(byte[] bytes) {
    int at = reserve(bytes.length);
    System.arraycopy(bytes, 0, pending, at, bytes.length);
    return this;
  }

  Channel write(String text) {
    byte[] bytes = text.substring(0, Math.min(text.length(), MAX_TEXT / 4)).getBytes(UTF_8);
    return write(bytes.length).write(bytes);
  }

  private int reserve(int bytes) {
    int at = length;
    length = Math.addExact(length, bytes);
    pending = length > pending.length ? Arrays.copyOf(pending, Math.max(length, 2 * at)) : pending;
    return at;
  }

  /** Sends what has been written, if that is at least {@code bytes}. */
  private void flush(int bytes) {
    if (length >= bytes) {
      try {
        out.write(pending, 0, length);
      } catch (IOException e) {
        throw broken(e);
      }
      length = 0;
    }
  }

  void flush() {
    flush(1);
  }

  int[] read(int[] words, int count) {
    for (int at = 0; at < count; ) {
      require(Integer.BYTES);
      int some = Math.min(count - at, (limit - position) / Integer.BYTES);
      MemorySegment.copy(MemorySegment.ofArray(received), WORD, position, words, at, some);
      position += Integer.BYTES * some;
      at += some;
    }
    return words;
  }

  int readInt() {
    return read(new int[1], 1)[0];
  }

  /** A number that says how much follows. */
  int readCount(int most) {
    int count = readInt();
    if (count < 0 || count > most) {
      throw new LinkException(peer + " sent a message that is not allowed", false);
    }
    return count;
  }

  byte[] readBytes(int count) {
    byte[] bytes = new byte[count];
    for (int at = 0; at < count; ) {
      require(1);
      int some = Math.min(count - at, limit - position);
      System.arraycopy(received, position, bytes, at, some);
      position += some;
      at += some;
    }
    return bytes;
  }

  /** The other end's words are safe to log. */
  String readText() {
    return new String(readBytes(readCount(MAX_TEXT)), UTF_8).replaceAll("\\p{C}", " ");
  }

  private void require(int bytes) {
    while (limit - position < bytes) {
      System.arraycopy(received, position, received, 0, limit - position);
      limit -= position;
      position = 0;
      try {
        int got = in.read(received, limit, received.length - limit);
        if (got < 0) {
          throw new IOException("it closed the connection");
        }
        limit += got;
      } catch (IOException e) {
        throw broken(e);
      }
    }
  }

  private LinkException broken(IOException cause) {
    return new LinkException(
        "the link to "
            + peer
            + " broke: "
            + (overdue ? "it took longer than --timeout" : BlindfoldException.reason(cause)),
        true);
  }

  @Override
  public void close() {
    closed = true;
    close.run();
  }
}
