package dev.blindfold.compile.mpc;

import static java.util.Objects.requireNonNull;

import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import dev.blindfold.compile.linear.Windows;
import dev.blindfold.compile.onnx.OnnxFile;
import dev.blindfold.compile.onnx.Protos;
import dev.blindfold.compile.onnx.TracedGraph;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.layer.Window;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads the nodes that shares can go through. Each method gives nothing for a node in any other
 * form.
 */
record Operators(TracedGraph graph) {
  private static final Set<String> RESHAPES =
      Set.of("Reshape", "Flatten", "Squeeze", "Unsqueeze", "Identity", "Dropout");

  /** x × factors + terms. */
  record Affine(String input, Profile factors, Profile terms) {}

  /** A window, and what each of its outputs is divided by. */
  record Average(Window window, IntUnaryOperator divisors) {}

  static BadInputException refusal(Stream<NodeProto> nodes) {
    List<String> names = nodes.map(Protos::operator).distinct().sorted().toList();
    return OnnxFile.refusal(
        "mpc cannot run "
            + String.join(", ", names)
            + " as this network uses "
            + (names.size() == 1 ? "it" : "them")
            + "; --scheme pad runs any operator");
  }

  /** Whether it leaves the elements as they are. */
  boolean isReshape(NodeProto node) {
    if (Protos.operator(node).equals("Cast")) {
      // Bytes are allowed on the way in, where they are pixels.
      return graph.isFloatValue(node.getOutput(0))
          || (graph.isValue(node.getOutput(0))
              && graph.spec(node.getOutput(0)).type() == DataType.UINT8
              && isInput(node.getInput(0)));
    }
    return RESHAPES.contains(Protos.operator(node))
        && graph.isValue(node.getOutput(0))
        && node.getInputList().stream()
            .skip(1)
            .allMatch(name -> name.isEmpty() || graph.constant(name) != null);
  }

  private boolean isInput(String value) {
    return graph
        .producer(value)
        .map(node ->
            (isReshape(node) || Protos.operator(node).equals("Transpose"))
                && isInput(node.getInput(0)))
        .orElse(true);
  }

  /** The floor and the ceiling. */
  Optional<double[]> clamp(NodeProto node) {
    double[] limits =
        switch (Protos.operator(node)) {
          case "Relu" -> new double[] {0, Double.POSITIVE_INFINITY};
          case "Max" ->
              new double[] {
                node.getInputCount() == 2 && hasShapeOfResult(node, node.getInput(0))
                    ? constant(node.getInput(1))
                        .filter(values -> values.length == 1)
                        .map(values -> values[0])
                        .orElse(Float.NaN)
                    : Float.NaN,
                Double.POSITIVE_INFINITY
              };
          case "Clip" ->
              new double[] {
                limit(node, 1, "min", Float.NaN), limit(node, 2, "max", Float.POSITIVE_INFINITY)
              };
          default -> new double[] {Double.NaN, Double.NaN};
        };
    return Double.isFinite(limits[0]) && limits[0] < limits[1]
        ? Optional.of(limits)
        : Optional.empty();
  }

  private double limit(NodeProto node, int position, String attribute, float absent) {
    boolean given = position < node.getInputCount() && !node.getInput(position).isEmpty();
    float limit =
        given
            ? constant(node.getInput(position)).map(values -> values[0]).orElse(Float.NaN)
            : Protos.floatAttribute(node, attribute, absent);
    return Math.abs(limit) >= Float.MAX_VALUE ? limit * Double.POSITIVE_INFINITY : limit;
  }

  Optional<Window> maxPool(NodeProto node) {
    return switch (Protos.operator(node)) {
      case "MaxPool" -> window(node).filter(_ -> node.getOutputCount() == 1);
      case "GlobalMaxPool" -> Optional.of(over(node, 2, graph.shape(node.getInput(0)).length));
      default -> Optional.empty();
    };
  }

  Optional<Average> averagePool(NodeProto node) {
    int rank = graph.shape(node.getInput(0)).length;
    return switch (Protos.operator(node)) {
      case "AveragePool" -> window(node).map(window -> new Average(window, divisors(node, window)));
      case "GlobalAveragePool" -> Optional.of(mean(node, 2, rank));
      case "ReduceMean" -> {
        TensorProto given = node.getInputCount() > 1 ? graph.constant(node.getInput(1)) : null;
        int[] axes =
            Arrays.stream(given == null ? Protos.intsAttribute(node, "axes") : Protos.ints(given))
                .map(axis -> Math.floorMod(axis, rank))
                .sorted()
                .toArray();
        yield axes.length > 0 && axes[axes.length - 1] - axes[0] == axes.length - 1
            ? Optional.of(mean(node, axes[0], axes[0] + axes.length))
            : Optional.empty();
      }
      default -> Optional.empty();
    };
  }

  private Average mean(NodeProto node, int from, int to) {
    Window window = over(node, from, to);
    return new Average(window, _ -> window.taps());
  }

  /** One window over all of some adjacent axes. */
  private Window over(NodeProto node, int from, int to) {
    int[] shape = graph.shape(node.getInput(0));
    int taps = Shapes.size(Arrays.copyOfRange(shape, from, to));
    int inner = Shapes.size(Arrays.copyOfRange(shape, to, shape.length));
    return new Window(
        new Window.Axis(taps, 1, taps, 1, 1, 0), new Window.Axis(inner, inner, 1, 1, 1, 0));
  }

  private Optional<Window> window(NodeProto node) {
    int[] kernel = Protos.intsAttribute(node, "kernel_shape");
    return kernel.length > 2
        ? Optional.empty()
        : Optional.of(
            Windows.of(
                node, kernel, graph.shape(node.getInput(0)), graph.shape(node.getOutput(0))));
  }

  /** Padding counts only if the node says so, and what ceil_mode adds beyond it never does. */
  private static IntUnaryOperator divisors(NodeProto node, Window window) {
    boolean padded = Protos.intAttribute(node, "count_include_pad", 0) != 0;
    int[] pads = Protos.intsAttribute(node, "pads");
    boolean stated = pads.length > 0 || Protos.intAttribute(node, "ceil_mode", 0) != 0;
    int below = pads.length == 4 ? pads[2] : stated ? 0 : window.rows().padBehind();
    int right = pads.length > 0 ? pads[pads.length - 1] : stated ? 0 : window.columns().padBehind();
    int width = window.columns().outputs();
    return output ->
        counted(window.rows(), output / width, padded, below)
            * counted(window.columns(), output % width, padded, right);
  }

  private static int counted(Window.Axis axis, int output, boolean padded, int behind) {
    return (int)
        Math.max(
            1,
            IntStream.range(0, axis.kernel())
                .filter(tap ->
                    padded
                        ? output * axis.stride() + tap * axis.dilation()
                            < axis.pad() + axis.inputs() + behind
                        : axis.source(output, tap) >= 0)
                .count());
  }

  /** Batch norm, or arithmetic with a constant. */
  Optional<Affine> affine(NodeProto node) {
    String operator = Protos.operator(node);
    if (operator.equals("BatchNormalization")) {
      return batchNorm(node);
    }
    if (operator.equals("Neg")) {
      return Optional.of(new Affine(node.getInput(0), Profile.of(-1), Profile.of(0)));
    }
    if (!Set.of("Add", "Sub", "Mul", "Div").contains(operator)) {
      return Optional.empty();
    }
    int position = graph.constant(node.getInput(0)) != null ? 0 : 1;
    String x = node.getInput(1 - position);
    Optional<Profile> constant =
        hasShapeOfResult(node, x)
            ? broadcast(node.getInput(position), graph.shape(x))
            : Optional.empty();
    return constant.flatMap(c ->
        switch (operator) {
          case "Add" -> Optional.of(new Affine(x, Profile.of(1), c));
          case "Mul" -> Optional.of(new Affine(x, c, Profile.of(0)));
          case "Sub" ->
              Optional.of(
                  position == 0
                      ? new Affine(x, Profile.of(-1), c)
                      : new Affine(x, Profile.of(1), c.map(term -> -term)));
          default ->
              position == 0
                  ? Optional.empty()
                  : Optional.of(new Affine(x, c.map(divisor -> 1 / divisor), Profile.of(0)));
        });
  }

  /** A hard sigmoid's line, before it is clamped to 0 and 1. */
  Optional<Affine> hardSigmoid(NodeProto node) {
    return Protos.operator(node).equals("HardSigmoid")
        ? Optional.of(
            new Affine(
                node.getInput(0),
                Profile.of(Protos.floatAttribute(node, "alpha", 0.2f)),
                Profile.of(Protos.floatAttribute(node, "beta", 0.5f))))
        : Optional.empty();
  }

  /** The slopes below zero. */
  Optional<Profile> leak(NodeProto node) {
    return switch (Protos.operator(node)) {
      case "LeakyRelu" -> Optional.of(Profile.of(Protos.floatAttribute(node, "alpha", 0.01f)));
      case "PRelu" -> broadcast(node.getInput(1), graph.shape(node.getInput(0)));
      default -> Optional.empty();
    };
  }

  /** Of two computed values, whatever their shapes. */
  boolean isProduct(NodeProto node) {
    return Protos.operator(node).equals("Mul")
        && node.getInputList().stream().allMatch(graph::isFloatValue);
  }

  private Optional<Affine> batchNorm(NodeProto node) {
    List<float[]> parts =
        node.getInputList().stream().skip(1).flatMap(name -> constant(name).stream()).toList();
    Channels channels = Channels.of(graph.shape(node.getInput(0)));
    if (parts.size() != 4
        || node.getOutputCount() != 1
        || parts.stream().anyMatch(part -> part.length != channels.count())) {
      return Optional.empty();
    }
    double[] factors =
        IntStream.range(0, channels.count())
            .mapToDouble(c ->
                parts.get(0)[c]
                    / Math.sqrt(parts.get(3)[c] + Protos.floatAttribute(node, "epsilon", 1e-5f)))
            .toArray();
    double[] terms =
        IntStream.range(0, channels.count())
            .mapToDouble(c -> parts.get(1)[c] - parts.get(2)[c] * factors[c])
            .toArray();
    return Optional.of(
        new Affine(node.getInput(0), new Profile(channels, factors), new Profile(channels, terms)));
  }

  private Optional<Profile> broadcast(String name, int[] shape) {
    return constant(name)
        .map(values -> {
          int[] own = Protos.shapeOf(requireNonNull(graph.constant(name)));
          return Profile.of(
              Shapes.size(shape),
              element -> {
                int at = 0;
                for (int axis = 1, rest = element, stride = 1; axis <= own.length; axis++) {
                  at += rest % shape[shape.length - axis] % own[own.length - axis] * stride;
                  rest /= shape[shape.length - axis];
                  stride *= own[own.length - axis];
                }
                return values[at];
              });
        });
  }

  private Optional<float[]> constant(String name) {
    return Optional.ofNullable(graph.constant(name)).filter(Protos::isFloat).map(Protos::floats);
  }

  /** A sum of values of one shape. */
  boolean isSum(NodeProto node) {
    return Set.of("Add", "Sum").contains(Protos.operator(node))
        && node.getInputList().stream().allMatch(name -> hasShapeOfResult(node, name));
  }

  private boolean hasShapeOfResult(NodeProto node, String name) {
    return graph.isFloatValue(name)
        && Arrays.equals(graph.shape(name), graph.shape(node.getOutput(0)));
  }

  boolean isConcat(NodeProto node) {
    return Protos.operator(node).equals("Concat")
        && node.getInputList().stream().allMatch(graph::isFloatValue);
  }
}
