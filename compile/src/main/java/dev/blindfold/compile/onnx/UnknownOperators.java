package dev.blindfold.compile.onnx;

import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.TypeProto;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.DataType;
import dev.blindfold.core.TensorData;
import dev.blindfold.runtime.LocalBackend;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Lists the operators that ONNX Runtime lacks. Loading a whole model would name only the first. */
final class UnknownOperators {
  private static final Pattern UNKNOWN =
      Pattern.compile(
          "No Op registered|is not a registered function|No opset import|Could not find an"
              + " implementation");

  private UnknownOperators() {}

  static List<String> in(ModelProto model, Rehearsal rehearsal) {
    Map<String, NodeProto> kinds = new TreeMap<>();
    model.getGraph().getNodeList().forEach(node -> kinds.putIfAbsent(Protos.operator(node), node));
    kinds.remove("Constant");
    return kinds.values().stream()
        .filter(node -> isUnknown(node, model, rehearsal))
        .map(node -> "ONNX Runtime has no operator " + Protos.operator(node))
        .toList();
  }

  /** Loads the node alone. Complaints about its made-up inputs do not count. */
  private static boolean isUnknown(NodeProto node, ModelProto source, Rehearsal rehearsal) {
    ModelProto.Builder model = source.toBuilder().clearGraph();
    GraphProto.Builder graph = model.getGraphBuilder().setName("probe").addNode(node);
    TypeProto floats =
        TypeProto.newBuilder()
            .setTensorType(
                TypeProto.Tensor.newBuilder().setElemType(TensorProto.DataType.FLOAT_VALUE))
            .build();
    node.getInputList().stream()
        .filter(name -> !name.isEmpty())
        .distinct()
        .forEach(name -> graph.addInputBuilder().setName(name).setType(floats));
    node.getOutputList().stream()
        .filter(name -> !name.isEmpty())
        .forEach(name -> graph.addOutputBuilder().setName(name));
    byte[] onnx = model.build().toByteArray();
    // Only loading is tried: an input of the wrong type is refused before the node runs.
    rehearsal.require(onnx, TensorData.allocate(DataType.BOOL, 1));
    try (LocalBackend backend = new LocalBackend(_ -> onnx, 1)) {
      backend.load("probe");
      return false;
    } catch (BadInputException e) {
      return UNKNOWN.matcher(String.valueOf(e.getMessage())).find();
    }
  }
}
