package dev.blindfold.compile.onnx;

import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.TensorData;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Some of a traced graph's nodes, as a model of their own. */
public final class Subgraph {
  private final TracedGraph graph;
  private final List<NodeProto> nodes;
  private final List<String> inputs;
  private final List<String> outputs;

  /** The nodes must be in an order in which they can run. */
  public Subgraph(TracedGraph graph, List<NodeProto> nodes) {
    this.graph = graph;
    this.nodes = nodes;
    Set<String> made =
        nodes.stream()
            .flatMap(node -> node.getOutputList().stream())
            .filter(name -> !name.isEmpty())
            .collect(Collectors.toCollection(LinkedHashSet::new));
    // A name that is neither a constant nor any node's output is local to a branch or a loop.
    this.inputs =
        reads()
            .filter(name ->
                !made.contains(name)
                    && (name.equals(graph.input()) || graph.producer(name).isPresent()))
            .toList();
    this.outputs =
        made.stream()
            .filter(name ->
                name.equals(graph.output())
                    || graph.readers(name).stream()
                        .anyMatch(
                            reader -> reader.getOutputList().stream().noneMatch(made::contains)))
            .toList();
  }

  /** The values that it takes from earlier nodes. */
  public List<String> inputs() {
    return inputs;
  }

  /** The values that later nodes take from it. */
  public List<String> outputs() {
    return outputs;
  }

  public ModelProto forOneInput() {
    return model(false);
  }

  /** The model for any batch, if on the probes that gives what they give one at a time. */
  public Optional<ModelProto> withFreeBatch() {
    if (!Stream.concat(inputs.stream(), outputs.stream())
        .allMatch(value -> graph.isFloatValue(value) && leadsWithOne(value))) {
      return Optional.empty();
    }
    ModelProto model = model(true);
    try {
      List<TensorData> results =
          Probes.run(
                  model,
                  List.of(inputs.stream().map(value -> Probes.join(graph.seen(value))).toList()))
              .get(0);
      boolean same =
          IntStream.range(0, outputs.size())
              .allMatch(i -> Probes.joins(results.get(i), graph.seen(outputs.get(i))));
      return same ? Optional.of(model) : Optional.empty();
    } catch (BlindfoldException fixedBatch) {
      return Optional.empty();
    }
  }

  private ModelProto model(boolean free) {
    GraphProto.Builder part = GraphProto.newBuilder().setName("fragment");
    inputs.forEach(value -> part.addInput(declare(value, free)));
    outputs.forEach(value -> part.addOutput(declare(value, free)));
    reads().map(graph::constant).filter(Objects::nonNull).forEach(part::addInitializer);
    for (NodeProto node : nodes) {
      String output = node.getOutput(0);
      if (free
          && Protos.operator(node).equals("Reshape")
          && graph.constant(node.getInput(1)) != null
          && graph.isValue(output)
          && leadsWithOne(output)) {
        part.addInitializer(Protos.longs(output + "/free_shape", shape(output, true)));
        part.addNode(node.toBuilder().setInput(1, output + "/free_shape"));
      } else {
        part.addNode(node);
      }
    }
    return graph.emptyModel().setGraph(part).build();
  }

  private ValueInfoProto declare(String value, boolean free) {
    return Protos.valueInfo(value, graph.spec(value).type(), shape(value, free));
  }

  private int[] shape(String value, boolean free) {
    int[] shape = graph.shape(value);
    if (free) {
      shape[0] = -1;
    }
    return shape;
  }

  private boolean leadsWithOne(String value) {
    return graph.shape(value).length > 0 && graph.shape(value)[0] == 1;
  }

  private Stream<String> reads() {
    return nodes.stream().flatMap(node -> Protos.reads(node).stream()).distinct();
  }
}
