package dev.blindfold.testkit;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Instant;
import java.util.Date;
import java.util.UUID;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A self-signed certificate for 127.0.0.1, its key and a token, in files. */
public record TlsFiles(Path certificate, Path key, Path token) {
  /** Keys are in OpenSSL's older forms unless {@code pkcs8}. */
  public static TlsFiles create(Path folder, String algorithm, boolean pkcs8) throws Exception {
    KeyPairGenerator generator =
        KeyPairGenerator.getInstance(algorithm, new BouncyCastleProvider());
    generator.initialize(algorithm.equals("EC") ? 256 : 2048);
    KeyPair pair = generator.generateKeyPair();
    X500Name name = new X500Name("CN=test");
    Object certificate =
        new JcaX509v3CertificateBuilder(
                name,
                BigInteger.ONE,
                Date.from(Instant.now().minusSeconds(600)),
                Date.from(Instant.now().plusSeconds(3600)),
                name,
                pair.getPublic())
            .addExtension(
                Extension.subjectAlternativeName,
                false,
                new GeneralNames(new GeneralName(GeneralName.iPAddress, "127.0.0.1")))
            .build(
                new JcaContentSignerBuilder(
                        algorithm.equals("EC") ? "SHA256withECDSA" : "SHA256withRSA")
                    .setProvider(new BouncyCastleProvider())
                    .build(pair.getPrivate()));
    Files.createDirectories(folder);
    return new TlsFiles(
        pem(folder.resolve("cert.pem"), certificate),
        pem(
            folder.resolve("key.pem"),
            pkcs8 ? new JcaPKCS8Generator(pair.getPrivate(), null) : pair.getPrivate()),
        Files.writeString(folder.resolve("token"), UUID.randomUUID() + "\r\n"));
  }

  private static Path pem(Path file, Object item) throws IOException {
    try (JcaPEMWriter out = new JcaPEMWriter(Files.newBufferedWriter(file))) {
      out.writeObject(item);
    }
    return file;
  }
}
