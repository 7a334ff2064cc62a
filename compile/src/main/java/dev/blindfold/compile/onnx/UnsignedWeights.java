package dev.blindfold.compile.onnx;

import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import java.util.List;
import java.util.Map;

/**
 * Adds 128 to signed weights and to their zero points, which changes no product. On x86 without
 * VNNI, ONNX Runtime adds pairs of unsigned-by-signed products in 16 bits, and they overflow.
 */
final class UnsignedWeights {
  /** Which of a product's inputs are these; -1 if it quantises its input itself. */
  private record Positions(int inputZero, int weights, int weightsZero) {}

  private static final Map<String, Positions> PRODUCTS =
      Map.of(
          "QLinearConv", new Positions(2, 3, 5),
          "QLinearMatMul", new Positions(2, 3, 5),
          "QGemm", new Positions(2, 3, 5),
          "MatMulInteger", new Positions(2, 1, 3),
          "ConvInteger", new Positions(2, 1, 3),
          "MatMulIntegerToFloat", new Positions(4, 1, 5),
          "DynamicQuantizeMatMul", new Positions(-1, 1, 3));

  private UnsignedWeights() {}

  static ModelProto in(ModelProto model) {
    Rewrite graph = new Rewrite(model, "unsigned");
    for (NodeProto node : model.getGraph().getNodeList()) {
      Positions at = PRODUCTS.get(node.getOpType());
      graph.keep(at != null && overflows(node, at, graph) ? shifted(node, at, graph) : node);
    }
    return graph.finish();
  }

  private static boolean overflows(NodeProto node, Positions at, Rewrite graph) {
    return isSigned(node.getInput(at.weights), graph)
        && (at.inputZero < 0 || !isSigned(Rewrite.input(node, at.inputZero), graph));
  }

  private static boolean isSigned(String name, Rewrite graph) {
    TensorProto constant = graph.constant(name);
    return constant != null && constant.getDataType() == TensorProto.DataType.INT8_VALUE;
  }

  private static NodeProto shifted(NodeProto node, Positions at, Rewrite graph) {
    NodeProto.Builder product = node.toBuilder();
    while (product.getInputCount() <= at.weightsZero) {
      product.addInput("");
    }
    for (int position : List.of(at.weights, at.weightsZero)) {
      String signed = product.getInput(position);
      String sum =
          graph.node(
              "Add", signed.isEmpty() ? graph.scalar(0) : graph.floats(signed), graph.scalar(128));
      product.setInput(
          position, graph.node("Cast", Map.of("to", TensorProto.DataType.UINT8_VALUE), sum));
    }
    return product.build();
  }
}
