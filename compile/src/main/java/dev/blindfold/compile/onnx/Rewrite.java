package dev.blindfold.compile.onnx;

import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import dev.blindfold.core.TensorData;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A graph that is being written again, a node at a time and in order. */
final class Rewrite {
  private final ModelProto source;
  private final String prefix;
  private final List<NodeProto> nodes = new ArrayList<>();
  private final Map<String, TensorProto> constants = new LinkedHashMap<>();
  private int names;

  /** New values are named after {@code purpose}, which no other rewrite of the graph may share. */
  Rewrite(ModelProto source, String purpose) {
    this.source = source;
    this.prefix = "blindfold/" + purpose + "/";
    source.getGraph().getInitializerList().forEach(this::constant);
  }

  /** A node's input, or the empty name if it is left out. */
  static String input(NodeProto node, int position) {
    return position < node.getInputCount() ? node.getInput(position) : "";
  }

  /** The model with only the nodes and constants that its outputs need. */
  static ModelProto pruned(ModelProto model) {
    Rewrite same = new Rewrite(model, "");
    model.getGraph().getNodeList().forEach(same::keep);
    return same.finish();
  }

  @Nullable TensorProto constant(String name) {
    return constants.get(name);
  }

  String constant(TensorProto tensor) {
    constants.put(tensor.getName(), tensor);
    return tensor.getName();
  }

  String scalar(double value) {
    return constant(
        Protos.tensor(TensorData.ofFloats(new int[0], new float[] {(float) value}))
            .setName(fresh())
            .build());
  }

  String fresh() {
    return prefix + ++names;
  }

  void keep(NodeProto node) {
    nodes.add(node);
  }

  String node(String operator, String... inputs) {
    return node(operator, Map.of(), inputs);
  }

  String node(String operator, Map<String, ?> attributes, String... inputs) {
    String output = fresh();
    keep(Protos.node(operator, attributes, output, inputs));
    return output;
  }

  String floats(String value) {
    return node("Cast", Map.of("to", TensorProto.DataType.FLOAT_VALUE), value);
  }

  /** Gives {@code value} the name that later nodes know it by. */
  void define(String name, String value) {
    keep(Protos.node("Identity", Map.of(), name, value).toBuilder().clearName().build());
  }

  /** The version of ONNX's own operators. */
  long opset() {
    return source.getOpsetImportList().stream()
        .filter(opset -> Opsets.domain(opset.getDomain()).isEmpty())
        .mapToLong(opset -> opset.getVersion())
        .max()
        .orElse(0);
  }

  /** Leaves out whatever the outputs do not need. */
  ModelProto finish() {
    Set<String> needed = new HashSet<>();
    source.getGraph().getOutputList().forEach(output -> needed.add(output.getName()));
    List<NodeProto> kept = new ArrayList<>();
    for (NodeProto node : nodes.reversed()) {
      if (node.getOutputList().stream().anyMatch(needed::contains)) {
        kept.add(node);
        needed.addAll(Protos.reads(node));
      }
    }
    ModelProto.Builder model = source.toBuilder();
    model
        .getGraphBuilder()
        .clearValueInfo()
        .clearNode()
        .addAllNode(kept.reversed())
        .clearInitializer()
        .addAllInitializer(
            constants.values().stream().filter(one -> needed.contains(one.getName())).toList());
    return model.build();
  }
}
