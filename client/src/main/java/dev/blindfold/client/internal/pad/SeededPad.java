package dev.blindfold.client.internal.pad;

import dev.blindfold.core.crypto.Keystream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A pad in memory, whose masks are a keystream. */
public final class SeededPad implements Pad {
  private final byte[] bytes;
  private final int[] offsets;
  private @Nullable Keystream keystream;

  /**
   * Wraps a pad as it is stored.
   *
   * @param bytes its seed, and then each layer's W r as little-endian words
   * @param offsets from {@link PadPlan#padOffsets}
   */
  public SeededPad(byte[] bytes, int[] offsets) {
    this.bytes = bytes;
    this.offsets = offsets;
  }

  /** The pad as it is stored, not a copy. */
  public byte[] bytes() {
    return bytes;
  }

  @Override
  public void mask(int layer, byte[] out, int offset, int length) {
    if (keystream == null) {
      keystream = new Keystream(Arrays.copyOf(bytes, Keystream.SEED_BYTES));
    }
    keystream.fill(layer, out, offset, length);
  }

  @Override
  public void product(int layer, int[] out) {
    IntBuffer words = words(layer);
    words.get(out, 0, words.remaining());
  }

  /** A view of a layer's W r. */
  IntBuffer words(int layer) {
    return ByteBuffer.wrap(bytes, offsets[layer], offsets[layer + 1] - offsets[layer])
        .order(ByteOrder.LITTLE_ENDIAN)
        .asIntBuffer();
  }
}
