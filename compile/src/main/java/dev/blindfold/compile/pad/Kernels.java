package dev.blindfold.compile.pad;

import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import dev.blindfold.client.internal.pad.Step;
import dev.blindfold.compile.linear.Windows;
import dev.blindfold.compile.onnx.Protos;
import dev.blindfold.compile.onnx.TracedGraph;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.layer.Window;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Finds the nodes that the device can compute with its own constant-time kernels. */
final class Kernels {
  /** Numbers the plan's values only once it is certain that a node becomes these steps. */
  interface Kernel {
    List<Step> steps(Values values);
  }

  private static final Set<String> RESHAPES =
      Set.of("Reshape", "Flatten", "Squeeze", "Unsqueeze", "Identity");

  private Kernels() {}

  /** Whether a node moves no element, and so takes the same time wherever it runs. */
  static boolean onlyReshapes(NodeProto node) {
    return RESHAPES.contains(Protos.operator(node));
  }

  static Optional<Kernel> of(NodeProto node, TracedGraph graph) {
    String y = node.getOutput(0);
    List<String> inputs =
        node.getInputList().stream()
            .filter(name -> !name.isEmpty() && graph.constant(name) == null)
            .toList();
    if (inputs.isEmpty()
        || !inputs.stream().allMatch(graph::isFloatValue)
        || !graph.isFloatValue(y)
        || node.getOutputList().stream().skip(1).anyMatch(graph::isNeeded)) {
      return Optional.empty();
    }
    String operator = Protos.operator(node);
    if (operator.equals("Add") || operator.equals("Sum")) {
      return inputs.size() == node.getInputCount()
              && inputs.size() > 1
              && inputs.stream().allMatch(x -> Arrays.equals(graph.shape(x), graph.shape(y)))
          ? Optional.of(values -> sum(inputs.stream().map(values::number).toList(), y, values))
          : Optional.empty();
    }
    String x = inputs.getFirst();
    if (inputs.size() > 1) {
      return Optional.empty();
    }
    int[] shape = graph.shape(x);
    return switch (operator) {
      case "Relu" -> unary(x, y, Step.Relu::new);
      case "Clip" ->
          clip(
              x,
              y,
              bound(node, 1, "min", -Float.MAX_VALUE, graph),
              bound(node, 2, "max", Float.MAX_VALUE, graph));
      case "Max" -> clip(x, y, scalar(node, x, graph), Float.MAX_VALUE);
      case "Min" -> clip(x, y, -Float.MAX_VALUE, scalar(node, x, graph));
      case "MaxPool" -> {
        int[] kernel = Protos.intsAttribute(node, "kernel_shape");
        yield kernel.length <= 2
            ? pool(x, y, Windows.of(node, kernel, shape, graph.shape(y)))
            : Optional.empty();
      }
      case "GlobalMaxPool" -> largest(x, y, shape, IntStream.range(2, shape.length).toArray());
      case "ReduceMax" -> {
        TensorProto axes = node.getInputCount() > 1 ? graph.constant(node.getInput(1)) : null;
        yield largest(
            x, y, shape, axes == null ? Protos.intsAttribute(node, "axes") : Protos.ints(axes));
      }
      default -> onlyReshapes(node) ? unary(x, y, Step.Reshape::new) : Optional.empty();
    };
  }

  /** Adds two or more values, to make the one called {@code output}. */
  static List<Step> sum(List<Integer> terms, String output, Values values) {
    List<Step> steps = new ArrayList<>();
    int total = terms.getFirst();
    for (int i = 1; i < terms.size(); i++) {
      int next = i + 1 < terms.size() ? values.like(output) : values.number(output);
      steps.add(new Step.Add(total, terms.get(i), next));
      total = next;
    }
    return steps;
  }

  private static Optional<Kernel> unary(
      String x, String y, BiFunction<Integer, Integer, Step> step) {
    return Optional.of(values -> List.of(step.apply(values.number(x), values.number(y))));
  }

  /** JSON has no infinity, so an open end is the largest float, as it is in ONNX. */
  private static Optional<Kernel> clip(String x, String y, float low, float high) {
    return Float.isNaN(low) || Float.isNaN(high)
        ? Optional.empty()
        : unary(x, y, (in, out) -> new Step.Clip(in, out, finite(low), finite(high)));
  }

  private static float finite(float bound) {
    return Math.clamp(bound, -Float.MAX_VALUE, Float.MAX_VALUE);
  }

  private static Optional<Kernel> pool(String x, String y, Window window) {
    return unary(x, y, (in, out) -> new Step.MaxPool(in, out, window));
  }

  /**
   * The maximum over neighbouring axes is a pool whose rows are those, and its columns the rest.
   */
  private static Optional<Kernel> largest(String x, String y, int[] shape, int[] axes) {
    int[] sorted =
        Arrays.stream(axes).map(axis -> Math.floorMod(axis, shape.length)).sorted().toArray();
    if (sorted.length == 0 || sorted[sorted.length - 1] - sorted[0] + 1 != sorted.length) {
      return Optional.empty();
    }
    int end = sorted[0] + sorted.length;
    int rows = Shapes.size(Arrays.copyOfRange(shape, sorted[0], end));
    int columns = Shapes.size(Arrays.copyOfRange(shape, end, shape.length));
    return Math.max(rows, columns) > Window.Axis.MAX_SIZE
        ? Optional.empty()
        : pool(
            x,
            y,
            new Window(
                new Window.Axis(rows, 1, rows, 1, 1, 0),
                new Window.Axis(columns, columns, 1, 1, 1, 0)));
  }

  /** An attribute before opset 11, and an input since. */
  private static float bound(
      NodeProto node, int position, String attribute, float missing, TracedGraph graph) {
    TensorProto constant =
        position < node.getInputCount() ? graph.constant(node.getInput(position)) : null;
    return constant != null
        ? Protos.floats(constant)[0]
        : Protos.floatAttribute(node, attribute, missing);
  }

  /** The one number that a node compares {@code x} with, or NaN if it does something else. */
  private static float scalar(NodeProto node, String x, TracedGraph graph) {
    TensorProto constant =
        node.getInputCount() == 2
            ? graph.constant(node.getInput(node.getInput(0).equals(x) ? 1 : 0))
            : null;
    return constant != null && Shapes.size(Protos.shapeOf(constant)) == 1
        ? Protos.floats(constant)[0]
        : Float.NaN;
  }
}
