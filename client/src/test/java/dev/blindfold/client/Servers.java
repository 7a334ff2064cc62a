package dev.blindfold.client;

import com.sun.net.httpserver.HttpExchange;
import dev.blindfold.core.Graphs;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.layer.KnownAnswers;
import dev.blindfold.core.model.ServerFolder;
import dev.blindfold.core.wire.InferMessage;
import dev.blindfold.testkit.FakeServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Loopback servers that really hold a model. */
final class Servers {
  private static final Map<Path, Graphs> LOADED = new ConcurrentHashMap<>();

  /** What a server does with the right output. */
  interface Behaviour {
    void answer(HttpExchange exchange, InferMessage request, TensorData output) throws IOException;
  }

  private Servers() {}

  /** A stored model's server half, loaded once for all tests. */
  static Graphs graphs(Path model) {
    return LOADED.computeIfAbsent(model, _ -> ServerFolder.open(model).load());
  }

  /** The graph that a request's path names. */
  static String graph(String path) {
    return path.replaceAll(".*/models/(.*)-.*", "$1");
  }

  static FakeServer honest(Path model) {
    return of(model, FakeServer::reply);
  }

  /** The known answers are given honestly. */
  static FakeServer of(Path model, Behaviour behaviour) {
    try {
      return new FakeServer(exchange -> {
        InferMessage request = FakeServer.parse(exchange, exchange.getRequestBody().readAllBytes());
        String graph = graph(exchange.getRequestURI().getPath());
        Behaviour chosen = KnownAnswers.LAYERS.containsKey(graph) ? FakeServer::reply : behaviour;
        chosen.answer(exchange, request, graphs(model).run(graph, request.tensor()));
      });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
