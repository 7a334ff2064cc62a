package dev.blindfold.core.mpc;

import dev.blindfold.core.Shapes;
import dev.blindfold.core.crypto.Hkdf;
import dev.blindfold.core.crypto.Identity;
import dev.blindfold.core.crypto.Keystream;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * The keys of one input, which the device and the follower both derive. The leader, which carries
 * the messages, has neither.
 *
 * <p>A request is a header and then each value plus its mask, mod 2¹⁶. The header is the device's
 * encapsulated secret and a nonce; it names no recipient. A reply is the leader's share of the
 * answer, and then the follower's, sealed. Each input of a batch has its own header, so no other
 * input's keys depend on its place or its company.
 */
public final class Query {
  public static final int NONCE_BYTES = 16;
  public static final int HEADER_BYTES = Identity.BYTES + NONCE_BYTES;

  private static final int SEAL_NONCE_BYTES = 12;
  private static final int TAG_BYTES = 16;
  private static final ThreadLocal<Cipher> GCM = ThreadLocal.withInitial(Query::newCipher);

  private final Keystream mask;
  private final SecretKeySpec replyKey;

  /** For the model whose program has this {@code checksum}. */
  public Query(byte[] secret, byte[] header, String checksum) {
    mask = new Keystream(Hkdf.expand(secret, "blindfold mpc mask " + checksum, header));
    replyKey =
        new SecretKeySpec(Hkdf.expand(secret, "blindfold mpc reply " + checksum, header), "AES");
  }

  public static int requestBytes(int inputs) {
    return HEADER_BYTES + Shapes.size(Short.BYTES, inputs);
  }

  public static int sealedBytes(int outputs) {
    return SEAL_NONCE_BYTES + Shapes.size(Integer.BYTES, outputs) + TAG_BYTES;
  }

  public static int replyBytes(int outputs) {
    return Integer.BYTES * outputs + sealedBytes(outputs);
  }

  /** Writes the mask, as a little-endian 16-bit word for each value. */
  public void mask(byte[] out, int offset, int inputs) {
    mask.fill(0, out, offset, Short.BYTES * inputs);
  }

  /** The leader can replay a request, so the nonce is the follower's own. */
  public byte[] seal(byte[] share, SecureRandom random) {
    byte[] nonce = new byte[SEAL_NONCE_BYTES];
    random.nextBytes(nonce);
    byte[] sealed = Arrays.copyOf(nonce, SEAL_NONCE_BYTES + share.length + TAG_BYTES);
    try {
      cipher(Cipher.ENCRYPT_MODE, sealed).doFinal(share, 0, share.length, sealed, SEAL_NONCE_BYTES);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JDK has no AES-GCM", e);
    }
    return sealed;
  }

  /** The follower's share, unless someone else sealed it or changed it. */
  public Optional<byte[]> open(byte[] sealed) {
    try {
      return Optional.of(
          cipher(Cipher.DECRYPT_MODE, sealed)
              .doFinal(sealed, SEAL_NONCE_BYTES, sealed.length - SEAL_NONCE_BYTES));
    } catch (GeneralSecurityException e) {
      return Optional.empty();
    }
  }

  private Cipher cipher(int mode, byte[] sealed) throws GeneralSecurityException {
    Cipher cipher = GCM.get();
    cipher.init(mode, replyKey, new GCMParameterSpec(8 * TAG_BYTES, sealed, 0, SEAL_NONCE_BYTES));
    return cipher;
  }

  private static Cipher newCipher() {
    try {
      return Cipher.getInstance("AES/GCM/NoPadding");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JDK has no AES-GCM", e);
    }
  }

  @Override
  public String toString() {
    return "Query";
  }
}
