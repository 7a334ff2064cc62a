package dev.blindfold.compile;

import ai.onnx.proto.OnnxMl.NodeProto;
import dev.blindfold.compile.onnx.Protos;
import dev.blindfold.compile.onnx.TracedGraph;
import dev.blindfold.core.DataType;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoublePredicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** What an imported network's first nodes say about how it is meant to be used. */
final class Conventions {
  private static final Set<String> PASS_THROUGH =
      Set.of(
          "Identity",
          "Reshape",
          "Flatten",
          "Squeeze",
          "Unsqueeze",
          "Transpose",
          "Cast",
          "Gather",
          "Concat");

  /** Shifts and divisors this large make sense only for pixels of 0 to 255. */
  private static final double PIXEL_SIZED = 32;

  private Conventions() {}

  /** Whether a node only moves its values, or changes their type. */
  static boolean passesThrough(NodeProto node) {
    return PASS_THROUGH.contains(Protos.operator(node));
  }

  /** Whether the network takes pixels of 0 to 255: as bytes, or to rescale them itself. */
  static boolean takesRawPixels(TracedGraph graph) {
    Optional<NodeProto> first = graph.onlyReader(graph.input());
    while (first.isPresent()
        && (passesThrough(first.get()) || first.get().getOpType().equals("Clip"))) {
      if (graph.spec(first.get().getOutput(0)).type() == DataType.UINT8) {
        return true;
      }
      first = graph.onlyReader(first.get().getOutput(0));
    }
    return first.filter(node -> rescales(node, graph)).isPresent();
  }

  private static boolean rescales(NodeProto node, TracedGraph graph) {
    DoublePredicate pixelSized =
        switch (Protos.operator(node)) {
          case "Mul" -> factor -> factor > 0 && factor <= 1 / PIXEL_SIZED;
          case "Div", "Sub" -> operand -> operand >= PIXEL_SIZED;
          case "Add" -> term -> term <= -PIXEL_SIZED;
          default -> operand -> false;
        };
    return node.getInputList().stream()
        .map(graph::constant)
        .anyMatch(constant ->
            constant != null
                && Protos.isFloat(constant)
                && doubles(Protos.floats(constant)).allMatch(pixelSized));
  }

  static DoubleStream doubles(float[] values) {
    return IntStream.range(0, values.length).mapToDouble(i -> values[i]);
  }
}
