package dev.blindfold.core.wire;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Certificates;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/** What a device and a server both need to know of the address of a server that they connect to. */
public final class Addresses {
  private Addresses() {}

  /** An address that somebody typed. */
  public static URI parse(String address) {
    try {
      return requireHttp(new URI(address));
    } catch (URISyntaxException e) {
      throw malformed();
    }
  }

  public static URI requireHttp(URI address) {
    if (!(isTls(address) || "http".equalsIgnoreCase(address.getScheme()))
        || address.getHost() == null
        || address.getPort() > 65535
        || address.getUserInfo() != null
        || address.getQuery() != null) {
      throw malformed();
    }
    return address;
  }

  /** It does not quote the address, which may hold a password. */
  private static BadInputException malformed() {
    return new BadInputException(
        "a server's address looks like http://127.0.0.1:8000, with no user name or query");
  }

  /** Refuses a link on which others could read {@code secret}. No name is looked up for this. */
  public static void requirePrivate(URI address, String secret) {
    if (!isTls(address)
        && !address.getHost().matches("(?i)localhost|127(\\.\\d{1,3}){3}|\\[::1]")) {
      throw new BadInputException(
          "beyond loopback, " + secret + " may travel only over https, and not to " + address);
    }
  }

  public static boolean isTls(URI address) {
    return "https".equalsIgnoreCase(address.getScheme());
  }

  public static int port(URI address) {
    return address.getPort() >= 0 ? address.getPort() : isTls(address) ? 443 : 80;
  }

  /** What comes before a route, for a server behind a proxy. */
  public static String prefix(URI address) {
    return URI.create(address.toASCIIString()).getRawPath().replaceFirst("/+$", "");
  }

  /** Sockets that trust only the authorities, or the self-signed certificates, in a PEM file. */
  public static SSLSocketFactory trusting(URI address, Path authorities) {
    if (!isTls(address)) {
      throw new BadInputException("a CA is for an https address, not " + address);
    }
    try {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      for (Certificate certificate : Certificates.read(authorities)) {
        store.setCertificateEntry("authority" + store.size(), certificate);
      }
      TrustManagerFactory managers =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      managers.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, managers.getTrustManagers(), null);
      return context.getSocketFactory();
    } catch (IOException | GeneralSecurityException e) {
      throw BadInputException.unreadable(authorities, e);
    }
  }
}
