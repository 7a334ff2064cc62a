package dev.blindfold.bench;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.locks.LockSupport;

/**
 * A slow link to a loopback port. Its arguments are PORT, the round trip's MILLISECONDS, and
 * MEGABITS a second each way. It prints the port on which it listens.
 */
public final class Relay {
  private static final int CHUNK = 128 << 10;

  /** More than is ever in flight on the links that are measured. */
  private static final int CHUNKS = 256;

  private record Chunk(byte[] bytes, long dueNanos) {}

  private Relay() {}

  public static void main(String[] args) throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    long delayNanos = Math.round(Double.parseDouble(args[1]) * 1e6 / 2);
    double nanosPerByte = 8e3 / Double.parseDouble(args[2]);
    try (ServerSocket listener = new ServerSocket(0, 0, loopback)) {
      System.out.println(listener.getLocalPort());
      while (true) {
        Socket near = listener.accept();
        Socket far = new Socket(loopback, Integer.parseInt(args[0]));
        carry(near, far, delayNanos, nanosPerByte);
        carry(far, near, delayNanos, nanosPerByte);
      }
    }
  }

  private static void carry(Socket from, Socket to, long delayNanos, double nanosPerByte)
      throws IOException {
    to.setTcpNoDelay(true);
    BlockingQueue<Chunk> inFlight = new ArrayBlockingQueue<>(CHUNKS);
    Thread writer =
        Thread.ofPlatform()
            .start(() -> {
              try (to) {
                while (true) {
                  Chunk chunk = inFlight.take();
                  while (chunk.dueNanos - System.nanoTime() > 0) {
                    LockSupport.parkNanos(chunk.dueNanos - System.nanoTime());
                  }
                  to.getOutputStream().write(chunk.bytes);
                }
              } catch (IOException | InterruptedException ended) {
                // One end has closed.
              }
            });
    Thread.ofPlatform()
        .start(() -> {
          byte[] buffer = new byte[CHUNK];
          long sentNanos = System.nanoTime();
          try {
            for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
              sentNanos = Math.max(sentNanos, System.nanoTime()) + Math.round(count * nanosPerByte);
              inFlight.put(new Chunk(Arrays.copyOf(buffer, count), sentNanos + delayNanos));
            }
          } catch (IOException | InterruptedException ended) {
            // One end has closed.
          }
          writer.interrupt();
        });
  }
}
