package dev.blindfold.client.internal.split;

import dev.blindfold.core.crypto.Keystream;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.random.RandomGenerator;

/** Secure randomness in bulk: a keystream under a fresh seed. Not thread-safe. */
final class SecretRandom implements RandomGenerator {
  private final Keystream keystream;
  private final ByteBuffer block = ByteBuffer.allocate(8192).position(8192);
  private long blocks;

  SecretRandom(SecureRandom source) {
    keystream = new Keystream(Keystream.newSeed(source));
  }

  @Override
  public long nextLong() {
    if (!block.hasRemaining()) {
      keystream.fill(blocks++, block.clear().array(), 0, block.capacity());
    }
    return block.getLong();
  }
}
