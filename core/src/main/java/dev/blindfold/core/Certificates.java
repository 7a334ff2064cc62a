package dev.blindfold.core;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.List;

/** X.509 certificates as they come in files. */
public final class Certificates {
  private Certificates() {}

  /** Those in a PEM or DER file, in order; at least one. */
  public static List<Certificate> read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      List<Certificate> all =
          List.copyOf(CertificateFactory.getInstance("X.509").generateCertificates(in));
      if (all.isEmpty()) {
        throw new CertificateException();
      }
      return all;
    } catch (CertificateException e) {
      throw new BadInputException(file + " is not a file of certificates in PEM or DER", e);
    } catch (IOException e) {
      throw BadInputException.unreadable(file, e);
    }
  }
}
