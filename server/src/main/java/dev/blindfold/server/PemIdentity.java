package dev.blindfold.server;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Certificates;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;

/** A server's certificate and key, from the files that OpenSSL, certbot and cert-manager write. */
final class PemIdentity {
  private static final char[] IN_MEMORY = "unused".toCharArray();

  private PemIdentity() {}

  static SSLContext context(Path certificateFile, Path keyFile) {
    List<Certificate> chain = Certificates.read(certificateFile);
    PrivateKey key = key(keyFile);
    if (!matches(key, chain.get(0))) {
      throw new BadInputException(
          keyFile + " is not the key of the first certificate in " + certificateFile);
    }
    try {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      store.setKeyEntry("server", key, IN_MEMORY, chain.toArray(Certificate[]::new));
      KeyManagerFactory managers =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      managers.init(store, IN_MEMORY);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(managers.getKeyManagers(), null, null);
      return context;
    } catch (IOException | GeneralSecurityException e) {
      throw BadInputException.unreadable(certificateFile, e);
    }
  }

  private static PrivateKey key(Path file) {
    try (PEMParser pem =
        new PEMParser(new StringReader(Files.readString(file).replace("\uFEFF", "")))) {
      for (Object item = pem.readObject(); item != null; item = pem.readObject()) {
        if (item instanceof PEMEncryptedKeyPair || item instanceof PKCS8EncryptedPrivateKeyInfo) {
          throw new IOException("the key has a passphrase; openssl pkey writes it without one");
        }
        if ((item instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : item)
            instanceof PrivateKeyInfo info) {
          return new JcaPEMKeyConverter()
              .setAlgorithmMapping(X9ObjectIdentifiers.id_ecPublicKey, "EC")
              .getPrivateKey(info);
        }
      }
      throw new IOException("it holds no private key in PEM");
    } catch (IOException | IllegalArgumentException | IllegalStateException e) {
      throw BadInputException.unreadable(file, e);
    }
  }

  private static boolean matches(PrivateKey key, Certificate certificate) {
    try {
      Signature signature =
          Signature.getInstance(
              switch (key.getAlgorithm()) {
                case "RSA" -> "SHA256withRSA";
                case "EC" -> "SHA256withECDSA";
                default -> key.getAlgorithm();
              });
      signature.initSign(key);
      byte[] signed = signature.sign();
      signature.initVerify(certificate.getPublicKey());
      return signature.verify(signed);
    } catch (GeneralSecurityException e) {
      return false;
    }
  }
}
