package dev.blindfold.audit.scheme;

import dev.blindfold.core.Backend;
import dev.blindfold.core.TensorData;
import java.util.ArrayList;
import java.util.List;

/** A backend that writes down what passes through it. It serves one thread. */
final class Transcript implements Backend {
  private final Backend server;
  private final List<Round> rounds = new ArrayList<>();
  private long lastReply = System.nanoTime();

  /** One exchange, and how long the device took before it. */
  record Round(String graph, TensorData request, TensorData reply, long gapNanos) {}

  Transcript(Backend server) {
    this.server = server;
  }

  @Override
  public TensorData run(String graph, TensorData input) {
    long gap = System.nanoTime() - lastReply;
    TensorData reply = server.run(graph, input);
    rounds.add(new Round(graph, input, reply, gap));
    lastReply = System.nanoTime();
    return reply;
  }

  /** The rounds since the last call. */
  List<Round> take() {
    List<Round> taken = List.copyOf(rounds);
    rounds.clear();
    lastReply = System.nanoTime();
    return taken;
  }
}
