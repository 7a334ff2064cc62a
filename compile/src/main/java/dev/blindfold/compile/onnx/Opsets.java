package dev.blindfold.compile.onnx;

import ai.onnx.proto.OnnxMl.ModelProto;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;

/** The operator sets that a graph imports. */
public final class Opsets {
  private Opsets() {}

  /**
   * {@code model} with only those that its nodes use. ONNX Runtime adds every set that it knows to
   * a graph that it folds, and a host with another runtime refuses those that it does not know.
   */
  public static ModelProto pruned(ModelProto model) {
    Set<String> unlisted =
        Protos.nodes(model.getGraph())
            .map(node -> domain(node.getDomain()))
            .collect(Collectors.toCollection(HashSet::new));
    ModelProto.Builder pruned = model.toBuilder().clearOpsetImport();
    for (var opset : model.getOpsetImportList()) {
      if (unlisted.remove(domain(opset.getDomain()))) {
        pruned.addOpsetImport(opset);
      }
    }
    return pruned.build();
  }

  /** ONNX's own domain has two spellings. */
  static String domain(String name) {
    return name.equals("ai.onnx") ? "" : name;
  }
}
