package dev.blindfold.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.core.Json;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.function.Consumer;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Sends small replies, and counts and logs what became of each request. */
record Replies(Metrics metrics, Consumer<String> log) {
  static final String JSON = "application/json";

  /** The model's name for a request that got as far as none. */
  static final String NO_MODEL = "";

  static void send(Response response, Callback callback, String type, byte[] body) {
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, type);
    response.write(true, ByteBuffer.wrap(body), callback);
  }

  static void send(Response response, Callback callback, Object value) {
    send(response, callback, JSON, Json.write(value).getBytes(UTF_8));
  }

  void count(Request request, String model, int status) {
    metrics.request(model, status, System.nanoTime() - request.getBeginNanoTime());
  }

  /** Answers in the protocol's shape for errors. */
  void refuse(Response response, Callback callback, String model, Refusal refusal) {
    boolean endless = refusal.status == 408 || refusal.status == 413;
    sendError(
        response,
        endless ? callback : thenDiscardBody(response.getRequest(), callback),
        model,
        refusal);
  }

  private void sendError(Response response, Callback callback, String model, Refusal refusal) {
    Request request = response.getRequest();
    count(request, model, refusal.status);
    log.accept(
        Request.getRemoteAddr(request)
            + " "
            + refusal.status
            + (model.isEmpty() ? "" : " " + model)
            + ": "
            + refusal.getMessage());
    response.setStatus(refusal.status);
    if (refusal.status == 503) {
      response.getHeaders().put(HttpHeader.RETRY_AFTER, 1);
    } else if (refusal.status == 401) {
      response.getHeaders().put(HttpHeader.WWW_AUTHENTICATE, "Bearer");
    }
    send(response, callback, Map.of("error", String.valueOf(refusal.getMessage())));
  }

  /**
   * Closing on a client that is still sending would reset its connection, and it would never read
   * the refusal.
   */
  private static Callback thenDiscardBody(Request request, Callback done) {
    return Callback.from(
        () -> Content.Source.consumeAll(request, Callback.from(done::succeeded)), done::failed);
  }

  /** For what Jetty itself refuses: bad HTTP, and requests that come while it stops. */
  boolean onProtocolError(Request request, Response response, Callback callback) {
    sendError(
        response,
        callback,
        NO_MODEL,
        new Refusal(response.getStatus(), HttpStatus.getMessage(response.getStatus())));
    return true;
  }
}
