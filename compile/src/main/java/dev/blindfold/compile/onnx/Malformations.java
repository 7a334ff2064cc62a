package dev.blindfold.compile.onnx;

import ai.onnx.proto.OnnxMl.AttributeProto;
import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import dev.blindfold.core.layer.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Faults that need no runtime to see. ONNX Runtime divides by a stride before it checks it. */
public final class Malformations {
  private static final Set<String> POSITIVE =
      Set.of("strides", "dilations", "kernel_shape", "group");

  private Malformations() {}

  public static List<String> in(GraphProto graph) {
    Map<String, TensorProto> constants = new HashMap<>();
    graph.getInitializerList().forEach(constant -> constants.put(constant.getName(), constant));
    return Protos.nodes(graph)
        .flatMap(node ->
            faults(node, constants).limit(1).map(fault -> Culprit.describe(node) + " " + fault))
        .limit(5)
        .toList();
  }

  private static Stream<String> faults(NodeProto node, Map<String, TensorProto> constants) {
    List<String> faults = new ArrayList<>();
    if (node.getOutputList().stream().allMatch(String::isEmpty)) {
      faults.add("has no output");
    }
    Stream.concat(
            node.getInputList().stream().filter(constants::containsKey).map(constants::get),
            node.getAttributeList().stream().filter(AttributeProto::hasT).map(AttributeProto::getT))
        .filter(constant -> !fitsShape(constant))
        .forEach(constant ->
            faults.add("has a constant that does not fit its shape " + constant.getDimsList()));
    if (node.getOpType().matches(".*(Conv|ConvInteger|Pool)")) {
      faults.addAll(windowFaults(node));
    }
    return faults.stream();
  }

  private static List<String> windowFaults(NodeProto node) {
    List<String> faults = new ArrayList<>();
    Set<Double> axes = new HashSet<>();
    for (AttributeProto attribute : node.getAttributeList()) {
      boolean pads = attribute.getName().equals("pads");
      if (pads || POSITIVE.contains(attribute.getName())) {
        List<Long> values = attribute.hasI() ? List.of(attribute.getI()) : attribute.getIntsList();
        if (values.stream()
            .anyMatch(value -> value < (pads ? 0 : 1) || value > Window.Axis.MAX_SIZE)) {
          faults.add("has impossible " + attribute.getName() + " " + values);
        }
        if (attribute.getIntsCount() > 0) {
          axes.add(attribute.getIntsCount() / (pads ? 2.0 : 1));
        }
      }
    }
    if (axes.size() > 1) {
      faults.add("has a kernel, strides, dilations and pads for different numbers of axes");
    }
    return faults;
  }

  /** The runtime checks the lengths of other types; we read floats ourselves. */
  private static boolean fitsShape(TensorProto tensor) {
    double size =
        tensor.getDimsList().stream().mapToDouble(side -> side).reduce(1, (a, b) -> a * b);
    return tensor.getDimsList().stream().allMatch(side -> side >= 0 && side <= Integer.MAX_VALUE)
        && size <= Integer.MAX_VALUE
        && (!Protos.isFloat(tensor)
            || size
                == (tensor.hasRawData()
                    ? tensor.getRawData().size() / 4.0
                    : tensor.getFloatDataCount()));
  }
}
