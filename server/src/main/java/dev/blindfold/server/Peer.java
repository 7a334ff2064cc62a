package dev.blindfold.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.Closing;
import dev.blindfold.core.Token;
import dev.blindfold.core.wire.Addresses;
import dev.blindfold.runtime.mpc.Channel;
import dev.blindfold.runtime.mpc.LinkException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.time.Duration;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * How a leader reaches its follower, or a follower its dealer. Beyond loopback that is by verified
 * TLS.
 */
public final class Peer {
  static final String ROUTE = "/mpc/";
  static final String PROTOCOL = "blindfold-mpc";

  private static final int MAX_HEAD = 8192;
  private static final int CONNECT_MILLIS = 5_000;

  private final URI address;
  private final @Nullable SSLSocketFactory trust;
  private final @Nullable Token token;

  /**
   * Connects to nothing yet.
   *
   * @param authorities the only certificates that this link trusts, in PEM; null for Java's trust
   *     store
   */
  public Peer(URI address, @Nullable Path authorities, @Nullable Token token) {
    Addresses.requirePrivate(Addresses.requireHttp(address), "the shares of mpc");
    this.address = address;
    this.trust = authorities == null ? null : Addresses.trusting(address, authorities);
    this.token = token;
  }

  /**
   * A new link to the server with this role, on which no handshake or query outlasts the timeout.
   */
  Channel connect(String role, Duration timeout) {
    Socket socket = new Socket(Proxy.NO_PROXY);
    try {
      socket.setTcpNoDelay(true);

      socket.connect(
          new InetSocketAddress(address.getHost(), Addresses.port(address)), CONNECT_MILLIS);
      Socket link = Addresses.isTls(address) ? secure(socket) : socket;
      Channel channel =
          new Channel(
                  "the " + role,
                  link.getInputStream(),
                  link.getOutputStream(),
                  () -> Closing.quietly(socket))
              .within(timeout);
      try {
        upgrade(link, role);
      } catch (IOException | RuntimeException e) {
        channel.close();
        throw e;
      }
      return channel;
    } catch (IOException e) {
      Closing.quietly(socket);
      boolean untrusted = e.getCause() instanceof CertificateException;
      throw new LinkException(
          "cannot reach the "
              + role
              + " at "
              + address
              + ": "
              + (untrusted
                  ? "its certificate is refused; name its authority with --" + role + "-ca"
                  : e instanceof UnknownHostException
                      ? "unknown host"
                      : BlindfoldException.reason(e)),
          !untrusted);
    }
  }

  private Socket secure(Socket socket) throws IOException {
    SSLSocketFactory sockets =
        trust != null ? trust : (SSLSocketFactory) SSLSocketFactory.getDefault();
    SSLSocket tls =
        (SSLSocket) sockets.createSocket(socket, address.getHost(), Addresses.port(address), true);
    SSLParameters parameters = tls.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    tls.setSSLParameters(parameters);
    return tls;
  }

  /**
   * RFC 9110, section 7.8. The head is read a byte at a time, so that none of the link's bytes are
   * lost.
   */
  private void upgrade(Socket link, String role) throws IOException {
    link.getOutputStream()
        .write(
            ("GET "
                    + Addresses.prefix(address)
                    + ROUTE
                    + role
                    + " HTTP/1.1\r\nHost: "
                    + address.getRawAuthority()
                    + "\r\nConnection: Upgrade\r\nUpgrade: "
                    + PROTOCOL
                    + (token == null ? "" : "\r\nAuthorization: " + token.header())
                    + "\r\n\r\n")
                .getBytes(UTF_8));
    int status;
    do {
      status = readStatus(link.getInputStream());
    } while (status == 100 || (status > 101 && status < 200));
    if (status != 101) {
      throw new LinkException(
          switch (status) {
            case 401 ->
                "the "
                    + role
                    + " at "
                    + address
                    + (token == null
                        ? " wants a token; give it with --" + role + "-token-file"
                        : " refuses the token");
            case 404 -> "the server at " + address + " is not a " + role;
            default -> "the " + role + " at " + address + " answered " + status;
          },
          status == 429 || status >= 502);
    }
  }

  private static int readStatus(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
      int next = in.read();
      if (next < 0
          || head.append((char) next).length() > MAX_HEAD
          || (head.length() == 13 && !head.toString().matches("HTTP/1\\.\\d \\d{3}\\s"))) {
        throw new IOException(
            next < 0 ? "it closed the connection" : "it does not speak HTTP; does it need https?");
      }
    }
    return head.length() < 13 ? 0 : Integer.parseInt(head, 9, 12, 10);
  }
}
