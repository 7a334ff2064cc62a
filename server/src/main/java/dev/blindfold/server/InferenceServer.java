package dev.blindfold.server;

import static java.util.Objects.requireNonNull;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.GraphRuntime;
import dev.blindfold.core.Processor;
import dev.blindfold.core.Token;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/**
 * Serves the {@code server/} halves of models.
 *
 * <pre>{@code
 * try (InferenceServer server = InferenceServer.start(Path.of("model/server"), "127.0.0.1", 8000)) {
 *   server.join();
 * }
 * }</pre>
 */
public final class InferenceServer implements AutoCloseable {
  private static final int IDLE_MILLIS = 75_000;
  private static final int STOP_MILLIS = 25_000;

  /** Each may hold 64 KiB of buffers. */
  private static final int MAX_CONNECTIONS =
      Math.clamp(Runtime.getRuntime().maxMemory() >> 17, 1, 10_000);

  private final Server jetty =
      new Server(new QueuedThreadPool(64 + 2 * Runtime.getRuntime().availableProcessors(), 4));
  private final Service service;
  private final Consumer<String> log;
  private final ServerConnector connector;
  private final String scheme;

  private InferenceServer(Builder options, InetAddress address) {
    service =
        options.role == null
            ? new Catalogue(options.folders, options.threads, options.processor)
            : RoleService.of(options.role, options.folders, options.threads, options.timeout);
    log = options.log;
    Admission admission =
        new Admission(options.queueBytes, options.timeout, jetty.getThreadPool(), System::nanoTime);
    Metrics metrics = new Metrics(admission::bytes);
    Replies replies = new Replies(metrics, options.log);

    Batcher batcher = new Batcher(service, service.slots(), jetty.getThreadPool(), metrics);

    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    http.setSendDateHeader(false);
    http.setInputBufferSize(64 << 10);
    // The cache would match a token without regard to case, and keep it.
    http.setHeaderCacheSize(0);
    if (options.tls == null) {
      connector = new ServerConnector(jetty, 1, 1, new HttpConnectionFactory(http));
    } else {
      // Probes and proxies use names that the certificate lacks; checking names is the client's
      // job.
      http.addCustomizer(new SecureRequestCustomizer(false));
      SslContextFactory.Server tls = new SslContextFactory.Server();
      tls.setSslContext(options.tls);
      connector =
          new ServerConnector(
              jetty,
              1,
              1,
              new SslConnectionFactory(tls, "http/1.1"),
              new HttpConnectionFactory(http));
    }
    scheme = options.tls == null ? "http" : "https";
    connector.setHost(address.getHostAddress());
    connector.setPort(options.port);
    connector.setAcceptQueueSize(1024);
    connector.setIdleTimeout(IDLE_MILLIS);
    // Deadlines tells idle connections from those with a request in progress.
    connector.setShutdownIdleTimeout(-1);
    jetty.addConnector(connector);
    jetty.addBean(new NetworkConnectionLimit(MAX_CONNECTIONS, jetty));
    jetty.setHandler(
        new GracefulHandler(
            new Deadlines(
                connector,
                options.timeout,
                new ProtocolHandler(service, admission, batcher, replies, options.token))));
    jetty.setErrorHandler(replies::onProtocolError);
    jetty.setStopTimeout(STOP_MILLIS);
  }

  /** Serves one model on a loopback address; port 0 is any free one. */
  public static InferenceServer start(Path folder, String host, int port) {
    return builder(List.of(folder)).host(host).port(port).start();
  }

  /** Starts to set up a server for these model folders, or their {@code server/} halves. */
  public static Builder builder(List<Path> folders) {
    return new Builder(folders);
  }

  public URI uri() {
    String host = requireNonNull(connector.getHost());
    return URI.create(
        scheme
            + "://"
            + (host.contains(":") ? "[" + host + "]" : host)
            + ":"
            + connector.getLocalPort());
  }

  /** Waits until the server has stopped. */
  public void join() throws InterruptedException {
    jetty.join();
  }

  /** Takes no more requests, finishes those in progress, and stops. */
  @Override
  public synchronized void close() {
    try {
      jetty.stop();
    } catch (TimeoutException e) {
      log.accept("stopped after " + STOP_MILLIS / 1000 + " seconds, with requests unfinished");
      // A graph may still be running, so none is freed.
      return;
    } catch (Exception e) {
      throw new BlindfoldException(
          "the server did not stop cleanly: " + BlindfoldException.reason(e), e);
    }
    service.close();
  }

  /** Settings for a server. By default it listens on port 8000 of loopback. */
  public static final class Builder {
    private static final int MIN_TOKEN = 16;

    private final List<Path> folders;
    private String host = "127.0.0.1";
    private int port = 8000;
    private Processor processor = Processor.CPU;
    private @Nullable SSLContext tls;
    private @Nullable Token token;
    private @Nullable Role role;
    private long queueBytes = Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 4);
    private Duration timeout = Duration.ofSeconds(60);
    private int threads = GraphRuntime.DEFAULT_THREADS;
    private Consumer<String> log =
        line ->
            System.getLogger(InferenceServer.class.getName()).log(System.Logger.Level.INFO, line);

    private Builder(List<Path> folders) {
      this.folders = List.copyOf(folders);
    }

    /** Plays one of an {@code mpc} model's roles. A dealer takes no folder, and the others one. */
    public Builder role(Role played) {
      role = played;
      return this;
    }

    /** Beyond loopback, {@link #tls} and {@link #token} are required. */
    public Builder host(String name) {
      host = name;
      return this;
    }

    /** 0 is any free one. */
    public Builder port(int number) {
      BadInputException.requireRange("the port", number, 0, 65535);
      port = number;
      return this;
    }

    /** Speaks TLS, with a certificate chain and its private key in PEM files. */
    public Builder tls(Path certificate, Path key) {
      tls = PemIdentity.context(certificate, key);
      return this;
    }

    /** Requires this token on every route but those of health. */
    public Builder token(Token bearer) {
      token = bearer;
      return this;
    }

    /** The memory for requests in progress, past which new ones get 503. */
    public Builder queueBytes(long bytes) {
      BadInputException.requireRange(
          "the queue's size in bytes", (double) bytes, 1, Runtime.getRuntime().maxMemory() / 2.0);
      queueBytes = bytes;
      return this;
    }

    /** The longest that a request may take to arrive, wait, run and leave. */
    public Builder timeout(Duration limit) {
      BadInputException.requireRange(
          "the timeout in milliseconds", (double) limit.toMillis(), 1, Integer.MAX_VALUE);
      timeout = limit;
      return this;
    }

    /** Threads for one request. Fewer cost less processor time, and more give lower latency. */
    public Builder threads(int count) {
      BadInputException.requireRange("threads", count, 1, 256);
      threads = count;
      return this;
    }

    /** Where graphs of floats run. Those of integers always run on the CPU. */
    public Builder processor(Processor choice) {
      processor = choice;
      return this;
    }

    /** Where each refused request's line goes; by default, to the platform's logger. */
    public Builder log(Consumer<String> listener) {
      log = listener;
      return this;
    }

    /** Checks and loads every graph, then listens. */
    public InferenceServer start() {
      InferenceServer server = new InferenceServer(this, address());
      try {
        server.jetty.start();
      } catch (Exception e) {
        server.close();
        throw new BlindfoldException(
            "cannot listen on "
                + host
                + ":"
                + port
                + ": "
                + BlindfoldException.reason(Objects.requireNonNullElse(e.getCause(), e)),
            e);
      }
      return server;
    }

    private InetAddress address() {
      InetAddress address;
      try {
        address = InetAddress.getByName(host);
      } catch (UnknownHostException e) {
        throw new BadInputException("unknown host " + host, e);
      }
      if (address.isLoopbackAddress()) {
        return address;
      }
      if (tls == null || token == null) {
        throw new BadInputException(
            host
                + " is not a loopback address, so the server needs TLS and a token: give --cert,"
                + " --key and --token-file");
      }
      if (token.length() < MIN_TOKEN) {
        throw new BadInputException(
            "beyond loopback a token needs at least "
                + MIN_TOKEN
                + " characters; openssl rand -hex 32 makes one");
      }
      return address;
    }
  }
}
