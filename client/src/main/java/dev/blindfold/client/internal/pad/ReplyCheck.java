package dev.blindfold.client.internal.pad;

import dev.blindfold.core.Shapes;
import dev.blindfold.core.crypto.Keystream;
import dev.blindfold.core.layer.IntegerLayer;
import dev.blindfold.core.layer.LinearShape;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.security.SecureRandom;

/**
 * Freivalds' check for one layer: y is W x only if s·y = (sᵀW)·x mod 2⁶⁴, for a secret s with a
 * 32-bit word of its own for each output. An error is below 2³² in size, so of one word's 2³²
 * values at most one lets it pass.
 */
final class ReplyCheck {

  /** s, a word for each output. */
  final int[] secret;

  /** sᵀW, a word for each input. */
  final long[] secretTimesWeights;

  ReplyCheck(IntegerLayer layer, SecureRandom random) {
    LinearShape shape = layer.shape();
    byte[] words = new byte[Shapes.size(shape.outputs(), Integer.BYTES)];
    new Keystream(Keystream.newSeed(random)).fill(0, words, 0, words.length);
    secret = new int[shape.outputs()];
    ByteBuffer.wrap(words).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().get(secret);
    secretTimesWeights = TransposedProduct.of(layer, secret);
  }

  /**
   * Whether {@code product} is W times {@code mask} mod 2³². A forgery can pass this half of the
   * time.
   */
  boolean holdsMod32(IntBuffer mask, IntBuffer product) {
    int difference = 0;
    for (int i = 0; i < secretTimesWeights.length; i++) {
      difference += (int) secretTimesWeights[i] * mask.get(i);
    }
    for (int i = 0; i < secret.length; i++) {
      difference -= secret[i] * product.get(i);
    }
    return difference == 0;
  }
}
