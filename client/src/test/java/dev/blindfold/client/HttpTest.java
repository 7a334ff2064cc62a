package dev.blindfold.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.blindfold.client.internal.PassingFault;
import dev.blindfold.client.internal.csps.Voting;
import dev.blindfold.core.Backend;
import dev.blindfold.core.DataType;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.TensorSpec;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.testkit.Fixtures;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SNIMatcher;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.StandardConstants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The client against RFC 9110 and 9112, under a scheme that cannot tell a wrong reply by itself.
 */
class HttpTest {
  private static final Path MODEL = Fixtures.of("hdc");
  private static final ClientFolder FOLDER = ClientFolder.open(MODEL);
  private static final String GRAPH = FOLDER.manifest().graphs().getFirst().name();
  private static final String TIMED_OUT =
      "HTTP/1.1 408 Request Timeout\r\nContent-Length: 0\r\n\r\n";

  private final Random random = new Random(33);

  private static Session session(Endpoint server) {
    return new Session(
        FOLDER,
        new ClientSettings(
            server,
            null,
            true,
            Duration.ofSeconds(20),
            new Voting(1, 0, List.of()),
            null,
            new ClientSettings.Pads(PadUse.ON_THE_SPOT, null, 0, null),
            _ -> {}));
  }

  /** Each input is new, so that any other query's answer is wrong. */
  private void assertAnswers(Backend server, int queries) {
    for (int i = 0; i < queries; i++) {
      TensorSpec spec = FOLDER.manifest().graph(GRAPH).input();
      TensorData input =
          TensorData.allocate(
              spec.type(),
              IntStream.concat(IntStream.of(1), Arrays.stream(spec.shape())).toArray());
      random.nextBytes(input.bytes().array());
      assertThat(server.run(GRAPH, input).floats())
          .isEqualTo(Servers.graphs(MODEL).run(GRAPH, input).floats());
    }
  }

  private ScriptedServer afterThreeQueries(ScriptedServer.Script script) throws IOException {
    try (ScriptedServer server = new ScriptedServer(MODEL, script);
        Session session = session(server.endpoint())) {
      assertAnswers(session.server(), 3);
      return server;
    }
  }

  @Test
  void interimResponsesAreSkippedOnOneConnection() throws IOException {
    String interim =
        Stream.of("100 Continue", "103 Early Hints\r\nLink: </a>", "199 New")
            .map("HTTP/1.1 %s\r\n\r\n"::formatted)
            .collect(Collectors.joining());
    ScriptedServer server = afterThreeQueries((_, reply) -> interim + reply);
    assertThat(server.connections).hasValue(1);
    assertThat(server.queries).hasValue(3);
  }

  @Test
  void bytesBehindAReplyEndItsConnection() throws IOException {
    assertThat(afterThreeQueries((_, reply) -> reply + reply).queries).hasValue(3);
    assertThat(afterThreeQueries((_, reply) -> reply + "x").queries).hasValue(3);
  }

  @Test
  void whatArrivesOnAnIdleConnectionIsNoAnswer() throws IOException {
    try (ScriptedServer server = new ScriptedServer(MODEL, (_, reply) -> reply);
        Session session = session(server.endpoint())) {
      Backend backend = session.server();
      for (String stray : List.of(TIMED_OUT, "HTTP/1.1 400 Bad Request\r\n\r\n")) {
        server.latest.getOutputStream().write(stray.getBytes(ISO_8859_1));
        assertAnswers(backend, 2);
      }
      assertThat(server.connections).hasValue(3);
    }
  }

  @Test
  void aTimeoutThatCrossesTheRequestAndALongErrorPageAreRetried() throws IOException {
    String page = "HTTP/1.1 503 Busy\r\nContent-Length: 50000\r\n\r\n" + "x".repeat(50_000);
    assertThat(
            afterThreeQueries((query, reply) -> query == 0 ? TIMED_OUT : query == 1 ? page : reply)
                .queries)
        .hasValue(5);
  }

  @Test
  void anotherRequestsReplyIsRefusedAndTheNextQueryIsRight() throws IOException {
    List<String> replies = new CopyOnWriteArrayList<>();
    try (ScriptedServer server =
            new ScriptedServer(
                MODEL,
                (query, reply) -> {
                  replies.add(reply);
                  return query == 1 ? replies.getFirst() : reply;
                });
        Session session = session(server.endpoint())) {
      Backend backend = session.server();
      assertAnswers(backend, 1);
      assertThatThrownBy(() -> assertAnswers(backend, 1))
          .isInstanceOf(ServerException.class)
          .hasMessageContaining("another request");
      assertAnswers(backend, 1);
      assertThat(server.connections).hasValue(2);
    }
  }

  @Test
  void aServerThatEchoesNoIdIsAskedOnceOnEachConnection() throws IOException {
    assertThat(afterThreeQueries((_, reply) -> reply.replaceFirst("\"id\"", "\"no\"")).connections)
        .hasValue(3);
  }

  @Test
  void aRefusalThatComesBeforeTheRequestEndsIsRead() throws IOException {
    try (ServerSocket listener = new ServerSocket(0, 0, InetAddress.ofLiteral("127.0.0.1"));
        HttpBackend backend =
            new HttpBackend(
                Endpoint.parse("http://127.0.0.1:" + listener.getLocalPort()),
                FOLDER.manifest(),
                Duration.ofSeconds(20),
                new Meter())) {
      CompletableFuture<Throwable> failure =
          CompletableFuture.supplyAsync(
              () ->
                  catchThrowable(
                      () -> backend.run(GRAPH, TensorData.allocate(DataType.INT8, 1, 32 << 20))),
              task -> new Thread(task).start());
      try (Socket socket = listener.accept()) {
        assertThat(socket.getInputStream().read()).isEqualTo('P');
        socket
            .getOutputStream()
            .write(
                "HTTP/1.1 413 Content Too Large\r\nContent-Length: 3\r\n\r\nbig"
                    .getBytes(ISO_8859_1));
      }
      assertThat(failure.join()).hasMessageContaining("413: big");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "120|120",
        "99999999999999999999|2147483647",
        "Wed, 06 Jan 2027 08:49:37 GMT|37",
        "Wednesday, 06-Jan-27 08:49:37 GMT|37",
        "Wed Jan  6 08:49:37 2027|37",
        "Wed, 06 Jan 2027 08:48:37 GMT|0",
        "-1|0",
        "soon|0",
        "''|0"
      })
  void retryAfterIsReadInEveryFormByTheServersClock(String value, long seconds) {
    ResponseReader.Head response =
        new ResponseReader.Head(
            503,
            true,
            Map.of("date", "Wed, 06 Jan 2027 08:49:00 GMT", "retry-after", value),
            new byte[0]);
    assertThat(RetryAfter.of(response)).hasSeconds(seconds);
  }

  @Test
  void noAttemptComesSoonerThanTheServerAskedOrAfterTheDeadline() {
    List<Long> starts = new ArrayList<>();
    assertThatThrownBy(() ->
            Retries.within(
                Duration.ofMinutes(1),
                () -> {
                  starts.add(System.nanoTime());
                  throw new PassingFault(
                      "busy", starts.size() == 1 ? Duration.ofMillis(100) : Duration.ofMinutes(2));
                }))
        .hasMessage("busy");
    assertThat(starts).hasSize(2);
    assertThat(starts.getLast() - starts.getFirst()).isGreaterThanOrEqualTo(100_000_000);
  }

  @Test
  void aSchemeThatMustNotResendRepeatsItsWholeQuery() throws IOException {
    try (ScriptedServer server =
            new ScriptedServer(
                MODEL, (query, reply) -> query == 0 ? null : query < 3 ? TIMED_OUT : reply);
        Session session = session(server.endpoint())) {
      Backend once = session.serverOnce();
      assertThatThrownBy(() -> assertAnswers(once, 1)).isInstanceOf(PassingFault.class);
      assertThat(server.queries).hasValue(1);
      AtomicInteger attempts = new AtomicInteger();
      session.retrying(() -> {
        attempts.incrementAndGet();
        assertAnswers(once, 1);
        return true;
      });
      assertThat(attempts).hasValue(3);
      assertThat(server.queries).hasValue(4);
    }
  }

  /** The test holds the port at the first address itself, and does not listen there. */
  @Test
  @EnabledOnOs(OS.LINUX)
  void everyAddressOfAHostIsTried() throws IOException {
    InetAddress[] addresses = {
      InetAddress.ofLiteral("127.0.0.2"), InetAddress.ofLiteral("127.0.0.1")
    };
    try (ScriptedServer server = new ScriptedServer(MODEL, (_, reply) -> reply);
        Socket closed = new Socket();
        Session session =
            session(
                Endpoint.parse("http://host.invalid:" + server.port())
                    .withLookup(_ -> addresses))) {
      closed.bind(new InetSocketAddress(addresses[0], server.port()));
      assertAnswers(session.server(), 1);
    }
  }

  /** The name comes in the first message, so the server needs no certificate to see it. */
  @ParameterizedTest
  @CsvSource({"gateway,gateway", "A.invalid.,a.invalid", "127.0.0.1,''", "[::1],''"})
  void theHostIsNamedToTlsUnlessItIsAnAddress(String host, String expected) throws IOException {
    try (SSLServerSocket listener =
            (SSLServerSocket)
                SSLServerSocketFactory.getDefault()
                    .createServerSocket(0, 0, InetAddress.ofLiteral("127.0.0.1"));
        Session session =
            session(
                Endpoint.parse("https://" + host + ":" + listener.getLocalPort())
                    .withLookup(_ -> new InetAddress[] {listener.getInetAddress()}))) {
      StringBuilder named = new StringBuilder();
      SSLParameters parameters = listener.getSSLParameters();
      parameters.setSNIMatchers(
          List.of(
              new SNIMatcher(StandardConstants.SNI_HOST_NAME) {
                @Override
                public boolean matches(SNIServerName name) {
                  named.append(new String(name.getEncoded(), ISO_8859_1));
                  return true;
                }
              }));
      listener.setSSLParameters(parameters);
      CompletableFuture<Throwable> failure =
          CompletableFuture.supplyAsync(
              () -> catchThrowable(session::server), task -> new Thread(task).start());
      try (SSLSocket socket = (SSLSocket) listener.accept()) {
        assertThatThrownBy(socket::startHandshake).isInstanceOf(SSLException.class);
      }
      assertThat(failure.join()).isInstanceOf(ServerException.class);
      assertThat(named.toString()).isEqualTo(expected);
    }
  }
}
