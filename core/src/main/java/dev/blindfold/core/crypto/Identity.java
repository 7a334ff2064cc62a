package dev.blindfold.core.crypto;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Sha256;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.ProviderException;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.spec.NamedParameterSpec;
import java.security.spec.X509EncodedKeySpec;
import java.security.spec.XECPrivateKeySpec;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import javax.crypto.KEM;
import javax.crypto.KeyAgreement;

/** An X25519 key, whose public half is its holder's name. It prints no contents. */
public final class Identity {
  public static final int BYTES = 32;

  private static final String PREFIX = "bf1";
  private static final int CHECK_DIGITS = 8;

  /** RFC 7748: a public key is the secret one applied to u = 9. */
  private static final byte[] BASE_POINT = Arrays.copyOf(new byte[] {9}, BYTES);

  /** RFC 8410's encoding of a public key, up to its 32 bytes. */
  private static final byte[] PUBLIC_PREFIX = HexFormat.of().parseHex("302a300506032b656e032100");

  private final byte[] secret;

  /** Takes the secret as it is stored. */
  public Identity(byte[] secret) {
    this.secret = secret.clone();
  }

  public static Identity fresh() {
    return new Identity(Keystream.newSeed(new SecureRandom()));
  }

  public String name() {
    return name(publicKey());
  }

  /** A public key in hex, with digits that catch a slip in copying it. */
  public static String name(byte[] publicKey) {
    return PREFIX
        + HexFormat.of().formatHex(publicKey)
        + Sha256.of(publicKey).substring(0, CHECK_DIGITS);
  }

  /** The public key in a name. */
  public static byte[] parse(String text) {
    return parse(
        text,
        "that is not a device's name, or it is mistyped; blindfold pads MODEL shows it on the"
            + " device");
  }

  /** The public key in the name of the server that has this role. */
  public static byte[] parseServer(String role, String text) {
    return parse(
        text,
        "that is not the "
            + role
            + "'s name, or it is mistyped; its operator gets it from blindfold identity FILE");
  }

  private static byte[] parse(String text, String refusal) {
    String name = text.strip().toLowerCase(Locale.ROOT);
    if (name.matches(PREFIX + "[0-9a-f]{72}")) {
      byte[] key = HexFormat.of().parseHex(name, PREFIX.length(), PREFIX.length() + 2 * BYTES);
      if (name(key).equals(name)) {
        return key;
      }
    }
    throw new BadInputException(refusal);
  }

  public byte[] publicKey() {
    return agree(BASE_POINT);
  }

  /** The secret shared with the holder of a public key. The JDK refuses keys of small order. */
  public byte[] agree(byte[] publicKey) {
    try {
      KeyAgreement agreement = KeyAgreement.getInstance("X25519");
      agreement.init(privateKey());
      agreement.doPhase(decoded(publicKey), true);
      return agreement.generateSecret();
    } catch (GeneralSecurityException e) {
      throw new BadInputException("a device's key is not valid", e);
    }
  }

  /** A fresh secret, and the message from which only one key's holder gets it too. */
  public record Encapsulated(byte[] secret, byte[] message) {
    @Override
    public String toString() {
      return "Encapsulated";
    }
  }

  /** DHKEM (RFC 9180), for the holder of a public key. */
  public static Encapsulated encapsulate(byte[] publicKey) {
    try {
      KEM.Encapsulated made =
          KEM.getInstance("DHKEM")
              .newEncapsulator(decoded(publicKey), new SecureRandom())
              .encapsulate();
      return new Encapsulated(made.key().getEncoded(), made.encapsulation());
    } catch (GeneralSecurityException | ProviderException e) {
      throw new BadInputException("that name's key is not valid", e);
    }
  }

  /**
   * The secret in a message for this key. Any other message gives a secret that its sender does not
   * have.
   */
  public byte[] decapsulate(byte[] message) {
    try {
      return KEM.getInstance("DHKEM")
          .newDecapsulator(privateKey())
          .decapsulate(message)
          .getEncoded();
    } catch (GeneralSecurityException e) {
      return Keystream.newSeed(new SecureRandom());
    }
  }

  private PrivateKey privateKey() throws GeneralSecurityException {
    return KeyFactory.getInstance("X25519")
        .generatePrivate(new XECPrivateKeySpec(NamedParameterSpec.X25519, secret));
  }

  private static PublicKey decoded(byte[] publicKey) throws GeneralSecurityException {
    byte[] encoded =
        ByteBuffer.allocate(PUBLIC_PREFIX.length + BYTES).put(PUBLIC_PREFIX).put(publicKey).array();
    return KeyFactory.getInstance("X25519").generatePublic(new X509EncodedKeySpec(encoded));
  }

  @Override
  public String toString() {
    return "Identity";
  }
}
