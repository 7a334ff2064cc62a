package dev.blindfold.client.internal.stock;

import dev.blindfold.core.crypto.Hkdf;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Bytes under AES-256-GCM, in chunks whose nonces count up, so none can be moved, dropped or
 * repeated. One instance either writes or reads.
 */
final class SealedChunks {
  private static final int CHUNK = 16 << 10;
  private static final int TAG = 16;

  private final SecretKeySpec key;
  private final Cipher cipher;
  private final byte[] sealed = new byte[CHUNK + TAG];
  private long number;

  /** The key derives from the shared secrets, with the file's head as its salt. */
  SealedChunks(byte[] head, byte[] ephemeralSecret, byte[] staticSecret) {
    try {
      key =
          new SecretKeySpec(
              Hkdf.derive("blindfold hand-over", head, ephemeralSecret, staticSecret), "AES");
      cipher = Cipher.getInstance("AES/GCM/NoPadding");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JDK has no AES-GCM", e);
    }
  }

  void write(byte[] plain, OutputStream out) throws IOException {
    for (int at = 0; at < plain.length; at += CHUNK) {
      out.write(
          sealed,
          0,
          next(Cipher.ENCRYPT_MODE, plain, at, Math.min(CHUNK, plain.length - at), sealed, 0));
    }
  }

  /** Reads what one {@link #write} of {@code length} bytes wrote. */
  byte[] read(int length, DataInputStream in) throws IOException {
    byte[] plain = new byte[length];
    for (int at = 0; at < length; at += CHUNK) {
      int size = Math.min(CHUNK, length - at) + TAG;
      in.readFully(sealed, 0, size);
      next(Cipher.DECRYPT_MODE, sealed, 0, size, plain, at);
    }
    return plain;
  }

  private int next(int mode, byte[] in, int from, int length, byte[] out, int to)
      throws IOException {
    try {
      cipher.init(
          mode,
          key,
          new GCMParameterSpec(8 * TAG, ByteBuffer.allocate(12).putLong(4, number++).array()));
      return cipher.doFinal(in, from, length, out, to);
    } catch (GeneralSecurityException e) {
      throw new IOException("it is damaged, or was changed", e);
    }
  }
}
