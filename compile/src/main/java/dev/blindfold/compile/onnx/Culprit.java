package dev.blindfold.compile.onnx;

import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Finds the node that is to blame for a graph's fault, which ONNX Runtime often does not say. */
public final class Culprit {
  private Culprit() {}

  /** Names the last of the shortest run of the model's first nodes that is {@code faulty}. */
  public static Optional<String> in(ModelProto model, Predicate<ModelProto> faulty) {
    List<NodeProto> nodes = model.getGraph().getNodeList();
    int sound = 0;
    int failing = nodes.size() + 1;
    while (failing - sound > 1) {
      int count = (sound + failing) / 2;
      if (faulty.test(firstNodes(model, count))) {
        failing = count;
      } else {
        sound = count;
      }
    }
    return nodes.stream().skip(sound).findFirst().map(Culprit::describe);
  }

  static String describe(NodeProto node) {
    return "its " + node.getOpType() + " node " + Protos.name(node);
  }

  private static ModelProto firstNodes(ModelProto whole, int count) {
    ModelProto.Builder model = whole.toBuilder();
    GraphProto.Builder graph = model.getGraphBuilder().clearNode().clearOutput();
    for (NodeProto node : whole.getGraph().getNodeList().subList(0, count)) {
      graph.addNode(node);
      node.getOutputList().stream()
          .filter(name -> !name.isEmpty())
          .forEach(name -> graph.addOutputBuilder().setName(name));
    }
    return model.build();
  }
}
