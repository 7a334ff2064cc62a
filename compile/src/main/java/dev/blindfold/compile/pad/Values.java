package dev.blindfold.compile.pad;

import dev.blindfold.compile.onnx.TracedGraph;
import dev.blindfold.core.TensorSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers the values of a plan, in the order in which they are first named. */
final class Values {
  private final TracedGraph graph;
  private final Map<String, Integer> numbers = new HashMap<>();
  private final List<TensorSpec> specs = new ArrayList<>();

  Values(TracedGraph graph) {
    this.graph = graph;
    number(graph.input());
  }

  int number(String value) {
    return numbers.computeIfAbsent(value, this::like);
  }

  /** A new value that the network does not have, of the same type and shape as one that it has. */
  int like(String value) {
    specs.add(graph.spec(value));
    return specs.size() - 1;
  }

  List<TensorSpec> specs() {
    return specs;
  }
}
