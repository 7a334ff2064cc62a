package dev.blindfold.compile.onnx;

import static dev.blindfold.compile.onnx.Rewrite.input;

import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Rewrites the operators of the QOperator form and of dynamic quantisation as float operators with
 * float weights. What is left of the first is the QDQ form, which {@link Roundings} takes out.
 */
final class IntegerOperators {
  /** Attributes of the quantised operators that the float ones lack. */
  private static final Set<String> OWN_ATTRIBUTES = Set.of("channels_last", "opset");

  private final List<NodeProto> nodes;
  private final Rewrite graph;
  private final boolean rounds;

  /** For each dynamically quantised value, the floats that a product takes in its place. */
  private final Map<String, String> dynamic = new HashMap<>();

  private IntegerOperators(ModelProto model, boolean rounds) {
    this.nodes = model.getGraph().getNodeList();
    this.graph = new Rewrite(model, "operator");
    this.rounds = rounds;
  }

  /** With {@code rounds}, dynamic quantisation still rounds its inputs. */
  static ModelProto asFloats(ModelProto model, boolean rounds) {
    IntegerOperators operators = new IntegerOperators(model, rounds);
    operators.nodes.forEach(operators::rewrite);
    return operators.graph.finish();
  }

  private void rewrite(NodeProto node) {
    switch (Protos.intAttribute(node, "channels_last", 0) == 0 ? node.getOpType() : "") {
      case "QLinearConv" ->
          quantised(
              node, 6, as("Conv", node, real(node, 0), weights(node, 3, true), bias(node, 8)));
      case "QLinearMatMul" ->
          quantised(node, 6, graph.node("MatMul", real(node, 0), weights(node, 3, false)));
      case "QGemm" -> {
        String weights = weights(node, 3, Protos.intAttribute(node, "transB", 0) != 0);
        quantised(node, 7, as("Gemm", node, real(node, 0), weights, bias(node, 6)));
      }
      case "QLinearAdd", "QLinearMul" ->
          quantised(node, 6, as(plain(node), node, real(node, 0), real(node, 3)));
      case "QLinearSigmoid",
          "QLinearLeakyRelu",
          "QLinearSoftmax",
          "QLinearAveragePool",
          "QLinearGlobalAveragePool" ->
          quantised(node, 3, as(plain(node), node, real(node, 0)));
      case "QLinearConcat" -> {
        String[] parts =
            IntStream.iterate(2, at -> at < node.getInputCount(), at -> at + 3)
                .mapToObj(at -> real(node, at))
                .toArray(String[]::new);
        quantised(node, 0, as("Concat", node, parts));
      }
      case "DynamicQuantizeLinear" -> dynamic(node);
      case "MatMulInteger", "ConvInteger" -> product(node);
      case "DynamicQuantizeMatMul" -> {
        String product = graph.node("MatMul", node.getInput(0), weights(node, 1, false));
        graph.define(
            node.getOutput(0),
            input(node, 4).isEmpty() ? product : graph.node("Add", product, node.getInput(4)));
      }
      default -> graph.keep(node);
    }
  }

  private static String plain(NodeProto node) {
    return node.getOpType().substring("QLinear".length());
  }

  /** Another operator with this node's attributes; empty inputs are left out. */
  private String as(String operator, NodeProto node, String... inputs) {
    String output = graph.fresh();
    graph.keep(
        NodeProto.newBuilder()
            .setOpType(operator)
            .setName(node.getName())
            .addAllInput(Arrays.stream(inputs).filter(name -> !name.isEmpty()).toList())
            .addOutput(output)
            .addAllAttribute(
                node.getAttributeList().stream()
                    .filter(attribute -> !OWN_ATTRIBUTES.contains(attribute.getName()))
                    .toList())
            .build());
    return output;
  }

  /** The floats that an input stands for. Its scale and zero point follow it. */
  private String real(NodeProto node, int at) {
    return graph.node(
        "DequantizeLinear", input(node, at), input(node, at + 1), input(node, at + 2));
  }

  /** Ends a node with the scale and zero point {@code at} this input, if it has them. */
  private void quantised(NodeProto node, int at, String value) {
    graph.define(
        node.getOutput(0),
        input(node, at).isEmpty()
            ? value
            : graph.node("QuantizeLinear", value, input(node, at), input(node, at + 1)));
  }

  private String weights(NodeProto node, int at, boolean channelsFirst) {
    return graph.constant(node.getInput(at)) == null
        ? real(node, at)
        : scaled(node.getInput(at), input(node, at + 2), node.getInput(at + 1), channelsFirst);
  }

  /** Reversing the axes puts the channels last, where a list of scales broadcasts in any opset. */
  private String scaled(String integers, String zero, String scale, boolean channelsFirst) {
    String value = graph.floats(channelsFirst ? graph.node("Transpose", integers) : integers);
    value = zero.isEmpty() ? value : graph.node("Sub", value, graph.floats(zero));
    value = scale.isEmpty() ? value : graph.node("Mul", value, scale);
    return channelsFirst ? graph.node("Transpose", value) : value;
  }

  /** A bias counts in units of the product. */
  private String bias(NodeProto node, int at) {
    if (input(node, at).isEmpty()) {
      return "";
    }
    String unit = graph.node("Mul", node.getInput(1), node.getInput(4));
    String alpha = graph.scalar(Protos.floatAttribute(node, "alpha", 1));
    return scaled(node.getInput(at), "", graph.node("Mul", unit, alpha), false);
  }

  /**
   * A product is later multiplied by the input's scale, so with a scale of 1 it takes the input.
   */
  private void dynamic(NodeProto node) {
    String bytes = node.getOutput(0);
    if (node.getOutputCount() != 3
        || !readers(bytes).allMatch(reader -> isFloatProduct(reader, node))
        || !readers(node.getOutput(1)).allMatch(reader -> reader.getOpType().equals("Mul"))) {
      graph.keep(node);
    } else if (rounds) {
      graph.keep(node);
      dynamic.put(bytes, scaled(bytes, node.getOutput(2), "", false));
    } else {
      graph.define(node.getOutput(1), graph.scalar(1));
      dynamic.put(bytes, node.getInput(0));
    }
  }

  private boolean isFloatProduct(NodeProto product, NodeProto quantiser) {
    return product.getOpType().matches("(MatMul|Conv)Integer")
        && product.getInput(0).equals(quantiser.getOutput(0))
        && input(product, 2).equals(quantiser.getOutput(2))
        && graph.constant(product.getInput(1)) != null
        && readers(product.getOutput(0)).allMatch(reader -> reader.getOpType().equals("Cast"));
  }

  private void product(NodeProto node) {
    String x = dynamic.get(node.getInput(0));
    if (x == null) {
      graph.keep(node);
      return;
    }
    boolean convolves = node.getOpType().equals("ConvInteger");
    String weights = scaled(node.getInput(1), input(node, 3), "", convolves);
    graph.define(node.getOutput(0), as(convolves ? "Conv" : "MatMul", node, x, weights));
  }

  private Stream<NodeProto> readers(String value) {
    return nodes.stream().filter(node -> Protos.reads(node).contains(value));
  }
}
