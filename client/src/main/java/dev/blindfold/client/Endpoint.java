package dev.blindfold.client;

import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.Token;
import dev.blindfold.core.wire.Addresses;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** Where a server is, and how to reach it. It is immutable: each setting gives a new one. */
public final class Endpoint {
  private final URI address;
  private final @Nullable SSLSocketFactory trust;
  private final @Nullable Token token;
  private final Lookup lookup;

  /** From a host's name to its addresses, of which there is at least one. */
  interface Lookup {
    InetAddress[] addresses(String host) throws UnknownHostException;
  }

  private Endpoint(
      URI address, @Nullable SSLSocketFactory trust, @Nullable Token token, Lookup lookup) {
    this.address = address;
    this.trust = trust;
    this.token = token;
    this.lookup = lookup;
  }

  /** An {@code http} or {@code https} address, the latter verified against Java's trust store. */
  public static Endpoint of(URI address) {
    return new Endpoint(Addresses.requireHttp(address), null, null, InetAddress::getAllByName);
  }

  /** As {@link #of}, for an address that somebody typed. */
  public static Endpoint parse(String address) {
    return of(Addresses.parse(address));
  }

  /** Trusts only the authorities, or the self-signed certificates, in a PEM file. */
  public Endpoint trusting(Path authorities) {
    return new Endpoint(address, Addresses.trusting(address, authorities), token, lookup);
  }

  /** Sends a bearer token, which beyond loopback needs {@code https}. */
  public Endpoint withToken(Token bearer) {
    requirePrivate("a token");
    return new Endpoint(address, trust, bearer, lookup);
  }

  Endpoint withLookup(Lookup names) {
    return new Endpoint(address, trust, token, names);
  }

  public URI address() {
    return address;
  }

  /** Refuses a link on which others could read {@code secret}. No name is looked up for this. */
  void requirePrivate(String secret) {
    Addresses.requirePrivate(address, secret);
  }

  boolean isTls() {
    return Addresses.isTls(address);
  }

  /** In lower case, and without the dot that may end a full name. */
  String host() {
    return address.getHost().toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
  }

  InetAddress[] lookUp() throws UnknownHostException {
    return lookup.addresses(address.getHost());
  }

  int port() {
    return Addresses.port(address);
  }

  SSLSocketFactory sockets() {
    return trust != null ? trust : (SSLSocketFactory) SSLSocketFactory.getDefault();
  }

  @Nullable Token token() {
    return token;
  }

  /**
   * What its operator is known by: the host's name and every address of it, whatever the port. On
   * loopback, only the port tells servers apart, and it does so under this machine's other
   * addresses too.
   */
  List<String> hostIds() {
    Set<String> hostIds = new LinkedHashSet<>();
    try {
      for (InetAddress one : lookUp()) {
        if (one.isLoopbackAddress() || one.isAnyLocalAddress()) {
          return List.of("loopback:" + port());
        }
        hostIds.add(host());
        hostIds.add(one.getHostAddress());
        if (NetworkInterface.getByInetAddress(one) != null) {
          hostIds.add("loopback:" + port());
        }
      }
    } catch (UnknownHostException e) {
      throw new ServerException("cannot reach the server at " + address + ": unknown host", e);
    } catch (SocketException e) {
      throw new ServerException(
          "cannot list this machine's addresses: " + BlindfoldException.reason(e), e);
    }
    return List.copyOf(hostIds);
  }

  @Override
  public String toString() {
    return address.toString();
  }
}
