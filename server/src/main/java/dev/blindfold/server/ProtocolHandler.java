package dev.blindfold.server;

import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorSpec;
import dev.blindfold.core.Token;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.core.model.Provenance;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * The Open Inference Protocol's REST routes, and metrics. Each graph is one of the protocol's
 * models.
 */
final class ProtocolHandler extends Handler.Abstract {
  private static final Pattern MODEL_ROUTE =
      Pattern.compile("/v2/models/([^/]+)(?:/versions/1)?(|/ready|/infer)");

  private final Service service;
  private final Admission admission;
  private final Batcher batcher;
  private final Replies replies;
  private final @Nullable Token token;

  ProtocolHandler(
      Service service,
      Admission admission,
      Batcher batcher,
      Replies replies,
      @Nullable Token token) {
    this.service = service;
    this.admission = admission;
    this.batcher = batcher;
    this.replies = replies;
    this.token = token;
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) throws IOException {
    try {
      route(Request.getPathInContext(request), response, callback);
    } catch (Refusal e) {
      replies.refuse(response, callback, Replies.NO_MODEL, e);
    }
    return true;
  }

  private void route(String path, Response response, Callback callback) throws IOException {
    // Probes carry no token.
    if (path.equals("/v2/health/live") || path.equals("/v2/health/ready")) {
      if (path.endsWith("ready")) {
        requireChain();
      }
      get(response, callback, Map.of(path.substring(path.lastIndexOf('/') + 1), true));
      return;
    }
    if (token != null
        && !token.isIn(response.getRequest().getHeaders().get(HttpHeader.AUTHORIZATION))) {
      throw new Refusal(401, "the bearer token is missing or wrong");
    }
    switch (path) {
      case "/v2", "/v2/" ->
          get(
              response,
              callback,
              Map.of(
                  "name",
                  "blindfold",
                  "version",
                  Provenance.blindfoldVersion(),
                  "extensions",
                  List.of("binary_tensor_data")));
      case "/mpc/follower", "/mpc/dealer" -> {
        requireMethod(response, "GET");
        service.links(path.substring(Peer.ROUTE.length())).accept(response, callback, replies);
      }
      case "/metrics" -> {
        requireMethod(response, "GET");
        Replies.send(response, callback, Metrics.CONTENT_TYPE, replies.metrics().text());
      }
      default -> routeToModel(MODEL_ROUTE.matcher(path), response, callback);
    }
  }

  /** This route needs no token, so only the log has the cause. */
  private void requireChain() {
    try {
      service.requireReady();
    } catch (Refusal e) {
      replies.log().accept(String.valueOf(e.getMessage()));
      throw new Refusal(503, "a server behind this one is not ready");
    }
  }

  private void routeToModel(Matcher route, Response response, Callback callback) {
    if (!route.matches()) {
      throw new Refusal(404, "no such route");
    }
    GraphSpec graph = service.find(route.group(1));
    if (graph == null) {
      throw new Refusal(404, "no such model");
    }
    switch (route.group(2)) {
      case "/infer" -> {
        requireMethod(response, "POST");
        new Inference(graph, response, callback, admission, batcher, replies).start();
      }
      case "/ready" -> {
        service.requireReady();
        get(response, callback, Map.of("name", graph.servedName(), "ready", true));
      }
      default ->
          get(
              response,
              callback,
              Map.of(
                  "name",
                  graph.servedName(),
                  "versions",
                  List.of("1"),
                  "platform",
                  "onnxruntime_onnx",
                  "inputs",
                  metadata(GraphSpec.INPUT, graph.input()),
                  "outputs",
                  metadata(GraphSpec.OUTPUT, graph.output())));
    }
  }

  private static List<Map<String, Object>> metadata(String name, TensorSpec spec) {
    return List.of(
        Map.of("name", name, "datatype", spec.type(), "shape", Shapes.batched(-1, spec.shape())));
  }

  private static void get(Response response, Callback callback, Object answer) {
    requireMethod(response, "GET");
    Replies.send(response, callback, answer);
  }

  private static void requireMethod(Response response, String method) {
    if (!response.getRequest().getMethod().equals(method)) {
      response.getHeaders().put(HttpHeader.ALLOW, method);
      throw new Refusal(405, "this route takes " + method);
    }
  }
}
