package dev.blindfold.runtime.mpc;

import dev.blindfold.core.crypto.Hkdf;
import dev.blindfold.core.crypto.Keystream;
import dev.blindfold.core.mpc.Gate;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;

/**
 * The randomness that the dealer shares with one party, for one link. Each holder counts for
 * itself, and nothing moves it back.
 *
 * <p>Each gate's key depends on every gate so far. Otherwise a follower could ask the dealer for
 * other gates than the leader runs, and read the leader's masks out of the corrections.
 */
final class Seed {
  private final byte[] block = new byte[16 << 10];
  private final IntBuffer words =
      ByteBuffer.wrap(block).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
  private byte[] state;
  private Keystream keystream;
  private long blocks;

  Seed(byte[] secret) {
    state = secret;
    keystream = restart();
  }

  void start(Gate gate) {
    state =
        Hkdf.expand(
            state,
            "blindfold mpc gate",
            ByteBuffer.allocate(16)
                .putInt(gate.kind().ordinal())
                .putInt(gate.count())
                .putInt(gate.top())
                .putInt(gate.bits())
                .array());
    keystream = restart();
  }

  private Keystream restart() {
    blocks = 0;
    words.position(words.limit());
    return new Keystream(Hkdf.expand(state, "blindfold mpc material", new byte[0]));
  }

  int[] fill(int[] out, int count) {
    for (int at = 0; at < count; ) {
      if (!words.hasRemaining()) {
        keystream.fill(blocks++, block, 0, block.length);
        words.clear();
      }
      int length = Math.min(count - at, words.remaining());
      words.get(out, at, length);
      at += length;
    }
    return out;
  }
}
