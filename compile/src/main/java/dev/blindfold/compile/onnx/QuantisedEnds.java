package dev.blindfold.compile.onnx;

import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Gives a graph that takes signed bytes, or ends in a quantisation, the floats that those stand
 * for. TensorFlow Lite's models are exported so.
 */
final class QuantisedEnds {
  private QuantisedEnds() {}

  static ModelProto asFloats(ModelProto source) {
    ModelProto.Builder model = source.toBuilder();
    GraphProto.Builder graph = model.getGraphBuilder();
    graph.getInputBuilderList().stream()
        .filter(input -> type(input) == TensorProto.DataType.INT8_VALUE)
        .forEach(input -> quantise(input, graph));
    graph.getOutputBuilderList().forEach(output -> dequantise(output, graph));
    return model.build();
  }

  private static void quantise(ValueInfoProto.Builder input, GraphProto.Builder graph) {
    String bytes = input.getName();
    Set<String> constants =
        graph.getInitializerList().stream().map(TensorProto::getName).collect(Collectors.toSet());
    graph.getNodeList().stream()
        .filter(node ->
            node.getOpType().equals("DequantizeLinear")
                && node.getInputCount() == 3
                && node.getInput(0).equals(bytes)
                && !constants.contains(bytes)
                && constants.containsAll(node.getInputList().subList(1, 3)))
        .findFirst()
        .ifPresent(reader -> {
          graph.addNode(0, inverse(reader, "QuantizeLinear", bytes + "/real", bytes));
          makeFloat(input.setName(bytes + "/real"));
        });
  }

  private static void dequantise(ValueInfoProto.Builder output, GraphProto.Builder graph) {
    String name = output.getName();
    for (int i = 0; i < graph.getNodeCount(); i++) {
      NodeProto node = graph.getNode(i);
      if (node.getOpType().equals("QuantizeLinear")
          && node.getInputCount() > 1
          && node.getOutputList().equals(List.of(name))
          && graph.getNodeList().stream().noneMatch(other -> Protos.reads(other).contains(name))) {
        graph.setNode(i, node.toBuilder().setOutput(0, name + "/quantised"));
        graph.addNode(inverse(node, "DequantizeLinear", name + "/quantised", name));
        makeFloat(output);
        return;
      }
    }
  }

  private static NodeProto inverse(NodeProto node, String operator, String from, String to) {
    return node.toBuilder()
        .setOpType(operator)
        .clearName()
        .clearAttribute()
        .addAllAttribute(Protos.attribute(node, "axis").stream().toList())
        .setInput(0, from)
        .clearOutput()
        .addOutput(to)
        .build();
  }

  private static int type(ValueInfoProto.Builder value) {
    return value.getType().getTensorType().getElemType();
  }

  private static void makeFloat(ValueInfoProto.Builder value) {
    value.getTypeBuilder().getTensorTypeBuilder().setElemType(TensorProto.DataType.FLOAT_VALUE);
  }
}
