package dev.blindfold.compile.pad;

import ai.onnx.proto.OnnxMl.NodeProto;
import dev.blindfold.compile.onnx.Protos;
import dev.blindfold.compile.onnx.TracedGraph;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.cost.OtherWork;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Counts a network's {@link OtherWork}, given its nodes in an order in which they can run. */
final class WorkCount {
  /** Where some nodes run. */
  enum Place {
    SERVER,
    KERNEL,
    RUNTIME
  }

  /** ONNX Runtime does these as part of the layer before them. */
  private static final Set<String> FUSED = Set.of("Relu", "Clip", "HardSigmoid", "LeakyRelu");

  /** These take about three times as long for each value as a sum does. */
  private static final Set<String> SLOW =
      Set.of("Erf", "Gelu", "Softmax", "LayerNormalization", "Transpose", "Sigmoid", "Tanh");

  private final TracedGraph graph;
  private final Map<String, Place> makers = new HashMap<>();
  private final Set<String> copied = new HashSet<>();
  private long multiplyAdds;
  private long operatorValues;
  private long kernelValues;

  WorkCount(TracedGraph graph) {
    this.graph = graph;
  }

  /** A linear layer, with the nodes folded into it. */
  void layer(List<NodeProto> nodes, Place place) {
    note(nodes.getFirst(), nodes.getLast(), place);
  }

  /** Any other node. */
  void operator(NodeProto node, Place place) {
    if (Kernels.onlyReshapes(node)) {
      note(node, node, makers.getOrDefault(node.getInput(0), Place.RUNTIME));
      return;
    }
    String operator = Protos.operator(node);
    long values = size(node.getOutput(0));
    if (operator.equals("MatMul") && graph.isValue(node.getInput(0))) {
      int[] left = graph.shape(node.getInput(0));
      multiplyAdds += values * left[left.length - 1];
    } else if (operator.contains("Pool") || operator.startsWith("Reduce")) {
      values = size(node.getInput(0));
    }
    operatorValues += FUSED.contains(operator) ? 0 : SLOW.contains(operator) ? 3 * values : values;
    // A ReLU is done in the same pass as the reply before it.
    if (place == Place.KERNEL
        && !(operator.equals("Relu") && makers.get(node.getInput(0)) == Place.SERVER)) {
      kernelValues += values;
    }
    note(node, node, place);
  }

  private void note(NodeProto first, NodeProto last, Place place) {
    for (String value : Protos.reads(first)) {
      if (makers.containsKey(value)
          && (makers.get(value) == Place.RUNTIME) != (place == Place.RUNTIME)) {
        copied.add(value);
      }
    }
    last.getOutputList().forEach(value -> makers.put(value, place));
  }

  private long size(String value) {
    return graph.isValue(value) ? Shapes.size(graph.shape(value)) : 0;
  }

  OtherWork total(boolean suitsMpc) {
    return new OtherWork(
        multiplyAdds,
        operatorValues,
        kernelValues,
        copied.stream().mapToLong(this::size).sum(),
        suitsMpc);
  }
}
