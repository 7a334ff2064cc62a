package dev.blindfold.runtime.mpc;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** An in-process link that counts its traffic. */
final class MeteredLink implements AutoCloseable {
  private final Pipe outbound = new Pipe();
  private final Pipe inbound = new Pipe();
  private final AtomicLong byteCount = new AtomicLong();
  private final AtomicInteger messageCount = new AtomicInteger();

  final Channel near = new Channel("far", inbound, countWrites(outbound), this::close);
  final Channel far = new Channel("near", outbound, countWrites(inbound), this::close);

  /** Returns the bytes written in both directions. */
  long getByteCount() {
    return byteCount.get();
  }

  /** Returns the non-empty writes in both directions. A small message is one write. */
  int getMessageCount() {
    return messageCount.get();
  }

  private OutputStream countWrites(Pipe pipe) {
    return new FilterOutputStream(pipe.writer()) {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        byteCount.addAndGet(length);
        messageCount.addAndGet(Integer.signum(length));
        out.write(bytes, offset, length);
      }
    };
  }

  @Override
  public void close() {
    outbound.close();
    inbound.close();
  }
}
