package dev.blindfold.core.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.util.Arrays;
import javax.crypto.KDF;
import javax.crypto.spec.HKDFParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** HKDF-SHA256 (RFC 5869). */
public final class Hkdf {
  private Hkdf() {}

  /**
   * A key of 32 bytes for the use that {@code label} names, from the {@code secrets} end to end.
   */
  public static byte[] derive(String label, byte[] salt, byte[]... secrets) {
    HKDFParameterSpec.Builder extract = HKDFParameterSpec.ofExtract().addSalt(salt);
    for (byte[] secret : secrets) {
      extract.addIKM(secret);
    }
    return derive(extract.thenExpand(label.getBytes(UTF_8), Keystream.SEED_BYTES));
  }

  /**
   * The same from a {@code key} that is uniform already. The context's length must follow from the
   * label.
   */
  public static byte[] expand(byte[] key, String label, byte[] context) {
    byte[] start = label.getBytes(UTF_8);
    byte[] info = Arrays.copyOf(start, start.length + context.length);
    System.arraycopy(context, 0, info, start.length, context.length);
    return derive(
        HKDFParameterSpec.expandOnly(
            new SecretKeySpec(key, "Generic"), info, Keystream.SEED_BYTES));
  }

  private static byte[] derive(HKDFParameterSpec parameters) {
    try {
      return KDF.getInstance("HKDF-SHA256").deriveData(parameters);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JDK has no HKDF", e);
    }
  }
}
