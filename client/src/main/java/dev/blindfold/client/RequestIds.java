package dev.blindfold.client;

import dev.blindfold.core.crypto.Keystream;
import dev.blindfold.core.wire.InferMessage;
import java.nio.ByteBuffer;
import java.security.SecureRandom;

/**
 * Random ids, drawn many at a time. A counter would tell each of several hosts how much the others
 * were asked.
 */
final class RequestIds {
  private final Keystream random = new Keystream(Keystream.newSeed(new SecureRandom()));
  private final ByteBuffer drawn = ByteBuffer.allocate(1024).position(1024);
  private long streams;

  synchronized String next() {
    if (!drawn.hasRemaining()) {
      random.fill(streams++, drawn.clear().array(), 0, drawn.capacity());
    }
    return InferMessage.idText(drawn.getLong());
  }
}
