package dev.blindfold.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.client.internal.PassingFault;
import dev.blindfold.core.Backend;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.Json;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.model.ClientManifest;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.core.wire.Addresses;
import dev.blindfold.core.wire.InferMessage;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Deque;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A server that speaks the Open Inference Protocol with binary tensors. It trusts no reply. */
final class HttpBackend implements Backend, AutoCloseable {
  static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(60);

  private static final byte[] NO_SPACE = {};
  private static final int MAX_QUOTED = 200;

  /**
   * A connection that was idle for too long, a busy server, or a proxy that has lost its server.
   */
  private static final Set<Integer> PASSING = Set.of(408, 429, 502, 503, 504);

  private final RequestIds ids = new RequestIds();
  private final Map<String, Precedent> precedents = new ConcurrentHashMap<>();

  private final Endpoint server;
  private final String prefix;
  private final ClientManifest manifest;
  private final Duration timeout;
  private final Meter meter;
  private final Deque<HttpConnection> idle = new ConcurrentLinkedDeque<>();
  private volatile boolean reached;

  HttpBackend(Endpoint server, ClientManifest manifest, Duration timeout, Meter meter) {
    this.server = server;
    this.prefix = Addresses.prefix(server.address()) + "/v2/models/";
    this.manifest = manifest;
    this.timeout = timeout;
    this.meter = meter;
  }

  /** Fails unless the server is up and holds the model. Nothing about any input is sent. */
  void requireModel() {
    // Models can share some graphs, and a mismatch in mid-query would waste a pad, so ask for each.
    for (GraphSpec graph : manifest.graphs()) {
      HttpConnection.Call call =
          new HttpConnection.Call(
              HttpConnection.start(server, prefix + graph.servedName() + "/ready", null, ""),
              null,
              InferMessage.MAX_HEADER,
              NO_SPACE,
              null);
      Retries.within(timeout, () -> attempt(call, reply -> reply, _ -> true));
    }
  }

  @Override
  public TensorData run(String graph, TensorData input) {
    return runIn(NO_SPACE, graph, input);
  }

  /**
   * Sends again after a passing fault, always the same bytes: they reveal nothing new, whereas a
   * new secret or new noise for the same input could.
   */
  @Override
  public TensorData runIn(byte[] space, String graph, TensorData input) {
    Question question = question(space, graph, input);
    return Retries.within(timeout, () -> infer(question));
  }

  /** The same server, where each call is one attempt and may throw a {@link PassingFault}. */
  Backend once() {
    return (graph, input) -> infer(question(NO_SPACE, graph, input));
  }

  private record Question(
      String graph,
      TensorData input,
      String id,
      HttpConnection.Call call,
      @Nullable Precedent like) {}

  private record Answer(TensorData tensor, boolean echoesId) {}

  private Question question(byte[] space, String graph, TensorData input) {
    GraphSpec spec = manifest.graph(graph);
    long limit = InferMessage.MAX_HEADER + input.shape()[0] * spec.output().bytes();
    String id = ids.next();
    Precedent last = precedents.get(graph);
    Precedent like = last != null && last.fits(input) ? last : null;
    byte[] start =
        like != null
            ? like.request(id)
            : HttpConnection.start(server, prefix + spec.servedName() + "/infer", input, id);
    return new Question(
        graph,
        input,
        id,
        new HttpConnection.Call(start, input, limit, space, like == null ? null : like.head()),
        like);
  }

  /**
   * A server that echoes no id gets a new connection each time, so that no reply can be mistaken.
   */
  private TensorData infer(Question question) {
    return attempt(question.call, reply -> answer(reply, question), Answer::echoesId).tensor();
  }

  private Answer answer(HttpConnection.Reply reply, Question question) {
    meter.round(reply.bytesUp(), reply.bytesDown());
    TensorData asBefore = question.like == null ? null : question.like.output(reply, question.id);
    if (asBefore != null) {
      return new Answer(asBefore, true);
    }
    InferMessage message;
    try {
      message = InferMessage.parseReply(reply.body(), reply.headerLength());
    } catch (BadInputException e) {
      throw new ServerException("the reply from " + server + " is malformed: " + e.getMessage(), e);
    }
    if (id(message).isEmpty()) {
      return new Answer(message.tensor(), false);
    }
    if (!id(message).equals(question.id)) {
      throw new ServerException("the reply from " + server + " answers another request");
    }
    precedents.compute(
        question.graph,
        (_, _) ->
            Precedent.of(
                question.input, question.call.start(), question.id, reply, message.tensor()));
    return new Answer(message.tensor(), true);
  }

  private static String id(InferMessage reply) {
    JsonNode id = reply.header().path("id");
    return id.isContainer() ? id.toString() : id.asString("");
  }

  /** Sends once. The connection is kept only if the reply could be read, and {@code keeps} it. */
  private <T> T attempt(
      HttpConnection.Call call, Function<HttpConnection.Reply, T> read, Predicate<T> keeps) {
    Deadline deadline = Deadline.sooner(timeout);
    try {
      HttpConnection connection = connection(deadline);
      boolean reusable = false;
      try {
        HttpConnection.Reply reply = connection.exchange(call, deadline.nanos());
        reached = true;
        if (reply.head().status() != 200) {
          throw refusal(reply, call);
        }
        T result = read.apply(reply);
        reusable = reply.keepAlive() && keeps.test(result);
        return result;
      } finally {
        if (reusable) {
          idle.push(connection);
        } else {
          connection.close();
        }
      }
    } catch (SocketTimeoutException e) {
      throw new ServerException(
          "the server at " + server + " did not answer within " + deadline, e);
    } catch (IOException e) {
      String message = "cannot reach the server at " + server + ": " + explain(e);
      // A server that has never answered is more likely a wrong address than a passing fault.
      if (!reached || e.getCause() instanceof CertificateException) {
        throw new ServerException(message, e);
      }
      // Whatever cut this connection has probably cut the idle ones too.
      close();
      throw new PassingFault(message, e);
    }
  }

  private HttpConnection connection(Deadline deadline) throws IOException {
    if (!deadline.allows(0)) {
      throw new SocketTimeoutException();
    }
    for (HttpConnection kept = idle.poll(); kept != null; kept = idle.poll()) {
      if (kept.isQuiet()) {
        return kept;
      }
      kept.close();
    }
    return new HttpConnection(server, deadline.nanos());
  }

  private BlindfoldException refusal(HttpConnection.Reply reply, HttpConnection.Call call) {
    int status = reply.head().status();
    String who = "the server at " + server;
    // Triton answers 400 where others answer 404.
    if (status == 404 || (status == 400 && call.input() == null)) {
      return new ServerException(
          who + " does not hold this model; serve this model's own server/ folder");
    }
    if (status == 401) {
      return new ServerException(
          who
              + (server.token() == null
                  ? " wants a token; give it with --token-file (withToken in Java)"
                  : " refuses the token"));
    }
    String message =
        who
            + " answered "
            + status
            + ": "
            + printable(complaint(UTF_8.decode(reply.body()).toString()));
    if (!PASSING.contains(status)) {
      return new ServerException(message);
    }
    Duration wait = RetryAfter.of(reply.head());
    return new PassingFault(
        wait.isZero() ? message : message + " (try again in " + wait.toSeconds() + " s)", wait);
  }

  /** The protocol's errors are JSON, and a proxy's are anything. */
  private static String complaint(String body) {
    try {
      return Json.MAPPER.readTree(body).path("error").asString(body);
    } catch (JacksonException e) {
      return body;
    }
  }

  private static String explain(IOException failure) {
    if (failure instanceof UnknownHostException) {
      return "unknown host";
    }
    if (failure.getCause() instanceof CertificateException refusal) {
      return refusal.getCause() == null
          ? "its certificate is refused: " + printable(BlindfoldException.reason(refusal))
          : "its certificate has expired or is not from a trusted authority; name yours with --ca"
              + " (trusting in Java)";
    }
    return printable(BlindfoldException.reason(failure));
  }

  /** A server's words reach a terminal only as one short line without control characters. */
  private static String printable(String text) {
    return text.substring(0, Math.min(MAX_QUOTED, text.length()))
        .replaceAll("[\\p{C}\\s]+", " ")
        .strip();
  }

  @Override
  public void close() {
    for (HttpConnection connection = idle.poll(); connection != null; connection = idle.poll()) {
      connection.close();
    }
  }
}
