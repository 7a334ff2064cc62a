package dev.blindfold.core;

import java.util.List;

/** A model's ONNX graphs, run in this process. Thread-safe. */
public interface Graphs extends Backend, AutoCloseable {
  /** Loads a graph now, so that a fault in it shows before the first call. */
  void load(String graph);

  /** Runs a graph with any number of inputs and outputs, in the order that it declares them. */
  List<TensorData> run(String graph, List<TensorData> inputs);

  @Override
  default TensorData run(String graph, TensorData input) {
    return run(graph, List.of(input)).getFirst();
  }

  @Override
  void close();
}
