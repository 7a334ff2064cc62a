package dev.blindfold.compile.onnx;

import ai.onnx.proto.OnnxMl.AttributeProto;
import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Rewrites a graph of 16-bit or 64-bit floats to compute in 32-bit ones. */
public final class FloatWidths {
  private static final int FLOAT = TensorProto.DataType.FLOAT_VALUE;

  private static final Set<Integer> OTHERS =
      Set.of(
          TensorProto.DataType.FLOAT16_VALUE,
          TensorProto.DataType.BFLOAT16_VALUE,
          TensorProto.DataType.DOUBLE_VALUE);

  /** The attributes that name an element type. */
  private static final Set<String> TYPES = Set.of("to", "dtype", "output_dtype", "stash_type");

  private FloatWidths() {}

  /** Trees are left alone, because a rounded threshold would send some rows another way. */
  static ModelProto single(ModelProto model) {
    return Protos.nodes(model.getGraph())
            .anyMatch(node -> node.getOpType().startsWith("TreeEnsemble"))
        ? model
        : model.toBuilder().setGraph(single(model.getGraph())).build();
  }

  /** Constants are only cast, and folding does the arithmetic. */
  public static GraphProto single(GraphProto source) {
    GraphProto.Builder graph = source.toBuilder().clearNode();
    Set<String> cast = new HashSet<>();
    for (TensorProto.Builder constant : graph.getInitializerBuilderList()) {
      if (OTHERS.contains(constant.getDataType())) {
        cast.add(constant.getName());
        graph.addNode(cast(constant.getName()));
        constant.setName(stored(constant.getName()));
      }
    }
    graph
        .clearInput()
        .addAllInput(
            source.getInputList().stream().filter(one -> !cast.contains(one.getName())).toList());
    for (NodeProto node : source.getNodeList()) {
      NodeProto.Builder changed = node.toBuilder();
      changed.getAttributeBuilderList().forEach(FloatWidths::retype);
      if (node.getOutputCount() == 1
          && Protos.attribute(node, "value")
              .filter(value -> OTHERS.contains(value.getT().getDataType()))
              .isPresent()) {
        graph.addNode(changed.setOutput(0, stored(node.getOutput(0))));
        graph.addNode(cast(node.getOutput(0)));
      } else {
        graph.addNode(changed);
      }
    }
    Stream.of(
            graph.getInputBuilderList(),
            graph.getOutputBuilderList(),
            graph.getValueInfoBuilderList())
        .flatMap(List::stream)
        .filter(value -> OTHERS.contains(value.getType().getTensorType().getElemType()))
        .forEach(value -> value.getTypeBuilder().getTensorTypeBuilder().setElemType(FLOAT));
    return graph.build();
  }

  private static void retype(AttributeProto.Builder attribute) {
    if (attribute.hasG()) {
      attribute.setG(single(attribute.getG()));
    } else if (TYPES.contains(attribute.getName()) && OTHERS.contains((int) attribute.getI())) {
      attribute.setI(FLOAT);
    }
  }

  private static NodeProto cast(String name) {
    return Protos.node("Cast", Map.of("to", FLOAT), name, stored(name)).toBuilder()
        .clearName()
        .build();
  }

  private static String stored(String name) {
    return name + "/as_stored";
  }
}
