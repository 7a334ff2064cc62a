package dev.blindfold.compile.linear;

import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import dev.blindfold.compile.onnx.Protos;
import dev.blindfold.compile.onnx.TracedGraph;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.layer.IntegerLayer;
import dev.blindfold.core.layer.LinearShape;
import dev.blindfold.core.layer.Window;
import dev.blindfold.core.model.LayerCost;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** A convolution or dense layer with constant weights, and the per-channel nodes folded into it. */
public final class LinearLayer {
  private final List<NodeProto> nodes = new ArrayList<>();
  private final LinearShape shape;
  private final float[] weights;
  private final float[] biases;
  private final int channelAxis;

  private LinearLayer(NodeProto node, LinearShape shape, float[] weights, int channelAxis) {
    this.nodes.add(node);
    this.shape = shape;
    this.weights = weights;
    this.biases = new float[shape.outChannels()];
    this.channelAxis = channelAxis;
  }

  /** A node's multiply-adds if it is a linear layer, and otherwise 0. */
  public static long multiplyAdds(NodeProto node, TracedGraph graph) {
    return at(node, graph).map(layer -> layer.shape.multiplyAdds()).orElse(0L);
  }

  /** The layer that starts at {@code node}, if one does. */
  public static Optional<LinearLayer> at(NodeProto node, TracedGraph graph) {
    String operator = Protos.operator(node);
    if (!Set.of("Conv", "Gemm", "MatMul").contains(operator)
        || !graph.isFloatValue(node.getInput(0))
        || !graph.isFloatValue(node.getOutput(0))) {
      return Optional.empty();
    }
    TensorProto weights = graph.constant(node.getInput(1));
    LinearLayer layer =
        weights == null
            ? null
            : operator.equals("Conv")
                ? convolution(node, weights, graph)
                : dense(node, weights, graph);
    if (layer == null || !layer.takeBias(node, graph)) {
      return Optional.empty();
    }
    Optional<NodeProto> next = graph.onlyReader(layer.output());
    while (next.isPresent() && layer.absorb(next.get(), graph)) {
      layer.nodes.add(next.get());
      next = graph.onlyReader(layer.output());
    }
    return Optional.of(layer);
  }

  private static @Nullable LinearLayer convolution(
      NodeProto node, TensorProto weights, TracedGraph graph) {
    int[] input = graph.shape(node.getInput(0));
    int[] output = graph.shape(node.getOutput(0));
    if (input.length > 4) {
      return null;
    }
    Window window =
        Windows.of(
            node, Arrays.copyOfRange(Protos.shapeOf(weights), 2, input.length), input, output);
    return new LinearLayer(
        node,
        new LinearShape(
            input[0], input[1], output[1], Protos.intAttribute(node, "group", 1), window),
        Protos.floats(weights),
        1);
  }

  private static @Nullable LinearLayer dense(
      NodeProto node, TensorProto matrix, TracedGraph graph) {
    if (matrix.getDimsCount() != 2 || Protos.intAttribute(node, "transA", 0) != 0) {
      return null;
    }
    int[] input = graph.shape(node.getInput(0));
    int[] output = graph.shape(node.getOutput(0));
    int inputs = input[input.length - 1];
    int outputs = output[output.length - 1];
    boolean transposed = Protos.intAttribute(node, "transB", 0) != 0;
    float alpha = Protos.floatAttribute(node, "alpha", 1);
    float[] stored = Protos.floats(matrix);
    float[] weights = new float[stored.length];
    for (int i = 0; i < weights.length; i++) {
      weights[i] = alpha * stored[transposed ? i : i % inputs * outputs + i / inputs];
    }
    return new LinearLayer(
        node,
        new LinearShape(Shapes.size(input) / inputs, inputs, outputs, 1, Window.POINT),
        weights,
        output.length - 1);
  }

  private boolean takeBias(NodeProto node, TracedGraph graph) {
    if (node.getInputCount() < 3 || node.getInput(2).isEmpty()) {
      return true;
    }
    float[] bias =
        Protos.operator(node).equals("Conv")
            ? vector(node.getInput(2), graph)
            : perChannel(node.getInput(2), graph);
    if (bias == null) {
      return false;
    }
    float beta = Protos.floatAttribute(node, "beta", 1);
    then(o -> 1, o -> beta * bias[o]);
    return true;
  }

  /** Folds in a batch norm, or a sum or product with a constant for each channel. */
  private boolean absorb(NodeProto node, TracedGraph graph) {
    String operator = Protos.operator(node);
    if (operator.equals("BatchNormalization") && channelAxis == 1 && node.getOutputCount() == 1) {
      float[] gain = vector(node.getInput(1), graph);
      float[] shift = vector(node.getInput(2), graph);
      float[] mean = vector(node.getInput(3), graph);
      float[] variance = vector(node.getInput(4), graph);
      if (gain == null || shift == null || mean == null || variance == null) {
        return false;
      }
      IntToDoubleFunction factor =
          o -> gain[o] / Math.sqrt(variance[o] + Protos.floatAttribute(node, "epsilon", 1e-5f));
      then(factor, o -> shift[o] - mean[o] * factor.applyAsDouble(o));
      return true;
    }
    boolean adds = operator.equals("Add");
    float[] constant =
        adds || operator.equals("Mul")
            ? perChannel(node.getInput(node.getInput(0).equals(output()) ? 1 : 0), graph)
            : null;
    if (constant == null) {
      return false;
    }
    then(o -> adds ? 1 : constant[o], o -> adds ? constant[o] : 0);
    return true;
  }

  /** Follows the layer with {@code y × factor + term}. */
  private void then(IntToDoubleFunction factor, IntToDoubleFunction term) {
    int fanIn = shape.fanIn();
    for (int o = 0; o < biases.length; o++) {
      double multiplier = factor.applyAsDouble(o);
      for (int i = o * fanIn; i < (o + 1) * fanIn; i++) {
        weights[i] = (float) (weights[i] * multiplier);
      }
      biases[o] = (float) (biases[o] * multiplier + term.applyAsDouble(o));
    }
  }

  private float @Nullable [] vector(String name, TracedGraph graph) {
    TensorProto constant = graph.constant(name);
    return constant != null
            && Protos.isFloat(constant)
            && Shapes.size(Protos.shapeOf(constant)) == biases.length
        ? Protos.floats(constant)
        : null;
  }

  /** A constant that broadcasts over the output and differs only between channels. */
  private float @Nullable [] perChannel(String name, TracedGraph graph) {
    TensorProto constant = graph.constant(name);
    int missing = constant == null ? -1 : graph.shape(output()).length - constant.getDimsCount();
    if (constant == null || missing < 0) {
      return null;
    }
    for (int axis = 0; axis < constant.getDimsCount(); axis++) {
      if (axis + missing != channelAxis && constant.getDims(axis) != 1) {
        return null;
      }
    }
    float[] values = Protos.floats(constant);
    if (values.length > biases.length) {
      return null;
    }
    float[] spread = new float[biases.length];
    for (int o = 0; o < spread.length; o++) {
      spread[o] = values[o % values.length];
    }
    return spread;
  }

  public List<NodeProto> nodes() {
    return nodes;
  }

  public String input() {
    return nodes.get(0).getInput(0);
  }

  public String output() {
    return nodes.get(nodes.size() - 1).getOutput(0);
  }

  public LinearShape shape() {
    return shape;
  }

  /** Laid out as output channel, input channel of its group, tap. Not a copy. */
  public float[] weights() {
    return weights;
  }

  public float[] biases() {
    return biases;
  }

  public IntegerLayer quantise() {
    return IntegerLayer.quantise(shape, weights, biases);
  }

  public LayerCost cost(String name, boolean onServer) {
    return cost(shape, name, onServer);
  }

  public static LayerCost cost(LinearShape shape, String name, boolean onServer) {
    Window window = shape.window();
    String kind =
        window.equals(Window.POINT)
            ? "dense"
            : "conv "
                + window.rows().kernel()
                + "x"
                + window.columns().kernel()
                + (shape.groups() > 1 ? " grouped" : "");
    return new LayerCost(
        name,
        kind + " " + shape.inChannels() + ">" + shape.outChannels(),
        onServer,
        shape.multiplyAdds(),
        shape.weights(),
        shape.inputs(),
        shape.outputs());
  }
}
