package dev.blindfold.client;

import dev.blindfold.core.Closing;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/** Opens the transport beneath HTTP. It uses no proxy. */
final class Sockets {
  /** How long one silent address may keep the next one waiting. */
  private static final long TURN_MILLIS = 3000;

  private Sockets() {}

  /** Connects to the first of the host's addresses that answers before the {@code deadline}. */
  static Socket connect(Endpoint server, long deadline) throws IOException {
    InetAddress[] addresses = server.lookUp();
    for (int i = 0; ; i++) {
      int untried = addresses.length - i;
      long left = TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime());
      long turn = untried == 1 ? left : Math.min(TURN_MILLIS, left / untried);
      Socket socket = new Socket(Proxy.NO_PROXY);
      try {
        socket.setTcpNoDelay(true);
        socket.connect(
            new InetSocketAddress(addresses[i], server.port()),
            Math.clamp(turn, 1, Integer.MAX_VALUE));
        return socket;
      } catch (IOException e) {
        Closing.quietly(socket);
        if (untried == 1) {
          throw e;
        }
      }
    }
  }

  /** Starts TLS on a connected socket, and verifies the host's name. */
  static Socket secure(Socket socket, Endpoint server) throws IOException {
    String host = server.host();
    SSLSocket tls = (SSLSocket) server.sockets().createSocket(socket, host, server.port(), true);
    SSLParameters parameters = tls.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    // By itself, Java names only a host with a dot in it. RFC 6066 forbids naming an address.
    if (!host.matches("[0-9.]+|\\[.*")) {
      parameters.setServerNames(List.of(new SNIHostName(host)));
    }
    tls.setSSLParameters(parameters);
    tls.startHandshake();
    return tls;
  }
}
