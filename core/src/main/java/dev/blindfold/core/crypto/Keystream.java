package dev.blindfold.core.crypto;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** AES-256 in counter mode under one seed, cut into numbered streams. */
public final class Keystream {
  public static final int SEED_BYTES = 32;

  /** Small calls reach the JIT's AES instructions after far fewer queries than large ones. */
  private static final byte[] ZEROS = new byte[4096];

  /** Finding a provider costs more than a small layer's mask does. */
  private static final ThreadLocal<Cipher> CIPHER = ThreadLocal.withInitial(Keystream::newCipher);

  private final SecretKeySpec key;

  public Keystream(byte[] seed) {
    key = new SecretKeySpec(seed, "AES");
  }

  private static Cipher newCipher() {
    try {
      return Cipher.getInstance("AES/CTR/NoPadding");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JDK has no AES", e);
    }
  }

  public static byte[] newSeed(SecureRandom random) {
    byte[] seed = new byte[SEED_BYTES];
    random.nextBytes(seed);
    return seed;
  }

  /** Writes the start of a stream. Its number is the counter's upper half, so no two overlap. */
  public void fill(long stream, byte[] out, int offset, int length) {
    Cipher cipher = CIPHER.get();
    try {
      cipher.init(
          Cipher.ENCRYPT_MODE,
          key,
          new IvParameterSpec(ByteBuffer.allocate(16).putLong(stream).array()));
      // Only update: doFinal would restart the counter and repeat the mask.
      for (int done = 0; done < length; done += ZEROS.length) {
        int size = Math.min(ZEROS.length, length - done);
        if (cipher.update(ZEROS, 0, size, out, offset + done) != size) {
          throw new IllegalStateException("this AES provider holds back part of a block");
        }
      }
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JDK has no AES-256", e);
    }
  }
}
