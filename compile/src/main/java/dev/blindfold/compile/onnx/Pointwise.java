package dev.blindfold.compile.onnx;

import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Nodes that together make one function of one value, the same for each of its elements. Exporters
 * write an activation such as GELU in many ways, so it is known by what it computes.
 *
 * @param nodes in an order in which they can run; the last gives the result
 */
public record Pointwise(TracedGraph graph, String input, List<NodeProto> nodes) {
  private static final Set<String> CURVED =
      Set.of(
          "Abs",
          "Celu",
          "Elu",
          "Erf",
          "Gelu",
          "HardSwish",
          "Max",
          "Min",
          "Mish",
          "Pow",
          "Selu",
          "Sigmoid",
          "Softplus",
          "Softsign",
          "Swish",
          "Tanh");

  /**
   * These are straight or clamped, unless two values that are computed meet in a product or a
   * quotient.
   */
  private static final Set<String> STRAIGHT =
      Set.of(
          "Add",
          "Clip",
          "Div",
          "HardSigmoid",
          "Identity",
          "LeakyRelu",
          "Mul",
          "Neg",
          "Relu",
          "Sub");

  /**
   * The largest curved functions among these nodes, which are in an order in which they can run.
   */
  public static List<Pointwise> curvesIn(TracedGraph graph, List<NodeProto> nodes) {
    Map<String, Pointwise> byResult = new LinkedHashMap<>();
    for (NodeProto node : nodes) {
      List<Pointwise> parts =
          computed(graph, node).stream()
              .map(name -> byResult.getOrDefault(name, new Pointwise(graph, name, List.of())))
              .toList();
      if (isPointwise(graph, node)
          && parts.stream().map(Pointwise::input).distinct().count() == 1) {
        byResult.put(
            node.getOutput(0),
            new Pointwise(
                graph,
                parts.getFirst().input,
                Stream.concat(
                        parts.stream().flatMap(part -> part.nodes.stream()).distinct(),
                        Stream.of(node))
                    .toList()));
      }
    }
    return byResult.values().stream()
        .filter(found -> found.nodes.stream().anyMatch(node -> isCurved(graph, node)))
        .filter(found ->
            found.output().equals(graph.output())
                || graph.readers(found.output()).stream()
                    .anyMatch(reader -> !byResult.containsKey(reader.getOutput(0))))
        .toList();
  }

  private static List<String> computed(TracedGraph graph, NodeProto node) {
    return node.getInputList().stream()
        .filter(name -> !name.isEmpty() && graph.constant(name) == null)
        .toList();
  }

  private static boolean isPointwise(TracedGraph graph, NodeProto node) {
    String operator = Protos.operator(node);
    return (CURVED.contains(operator) || STRAIGHT.contains(operator))
        && graph.isFloatValue(node.getOutput(0))
        && computed(graph, node).stream()
            .allMatch(name ->
                graph.isFloatValue(name)
                    && Arrays.equals(graph.shape(name), graph.shape(node.getOutput(0))))
        && node.getInputList().stream()
            .map(graph::constant)
            .filter(Objects::nonNull)
            .allMatch(constant -> Shapes.size(Protos.shapeOf(constant)) == 1);
  }

  private static boolean isCurved(TracedGraph graph, NodeProto node) {
    return switch (Protos.operator(node)) {
      case "Mul" -> computed(graph, node).size() == 2;
      case "Max" -> node.getInputCount() != 2 || graph.constant(node.getInput(1)) == null;
      case "Div" -> graph.constant(node.getInput(1)) == null;
      case String other -> CURVED.contains(other);
    };
  }

  public String output() {
    return nodes.getLast().getOutput(0);
  }

  /** Whether nothing but these nodes needs the value. */
  public boolean aloneReads(String value) {
    return !value.equals(graph.output()) && nodes.containsAll(graph.readers(value));
  }

  /** The function at these points, as ONNX Runtime computes it. */
  public float[] at(float[] points) {
    ModelProto.Builder model = new Subgraph(graph, nodes).forOneInput().toBuilder();
    model
        .getGraphBuilder()
        .clearInput()
        .addInput(Protos.valueInfo(input, DataType.FP32, points.length))
        .clearOutput()
        .addOutputBuilder()
        .setName(output());
    return Probes.run(
            model.build(), List.of(List.of(TensorData.ofFloats(new int[] {points.length}, points))))
        .getFirst()
        .getFirst()
        .floats();
  }
}
