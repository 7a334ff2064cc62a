package dev.blindfold.compile.records;

import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import dev.blindfold.compile.onnx.Protos;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The part of a model that comes after its features. Linear models are dense layers, and trees give
 * scores and no label.
 *
 * @param graph its nodes and constants, with no inputs and outputs declared
 * @param inputs the values that it reads from in front of it
 * @param forest its trees, if it is nothing else
 */
record Estimator(GraphProto graph, Set<String> inputs, @Nullable Forest forest) {
  /** Everything that {@code scores} needs, back to the values that are {@code given}. */
  static Estimator of(GraphProto source, String scores, Set<String> given) {
    Set<String> needed = new HashSet<>(Set.of(scores));
    List<NodeProto> kept = new ArrayList<>();
    for (NodeProto node : source.getNodeList().reversed()) {
      if (node.getOutputList().stream()
          .anyMatch(name -> needed.contains(name) && !given.contains(name))) {
        kept.add(node);
        needed.addAll(Protos.reads(node));
      }
    }
    GraphProto.Builder graph = GraphProto.newBuilder().setName("records");
    source.getInitializerList().stream()
        .filter(constant -> needed.contains(constant.getName()))
        .forEach(graph::addInitializer);
    Nodes nodes = new Nodes(graph, "estimator");
    Forest forest = null;
    for (NodeProto node : kept.reversed()) {
      boolean givesLabel = node.getOutputCount() == 2 && needed.contains(node.getOutput(0));
      if (givesLabel || node.getInputCount() == 0) {
        nodes.add(node);
      } else if (ForestReader.reads(node)) {
        forest = ForestReader.read(node);
        squash(nodes, node, nodes.add(forest.onnx(node.getInput(0), nodes.name())));
      } else if (Protos.operator(node).matches("ai\\.onnx\\.ml\\.Linear(Classifier|Regressor)")
          && ForestReader.squash(node).isPresent()) {
        squash(nodes, node, dense(nodes, node));
      } else {
        nodes.add(node);
      }
    }
    needed.retainAll(given);
    boolean alone =
        kept.stream().filter(node -> !node.getOpType().matches("Identity|Reshape|Cast")).count()
            == 1;
    return new Estimator(graph.build(), needed, alone ? forest : null);
  }

  private static String dense(Nodes nodes, NodeProto node) {
    Attributes given = new Attributes(node);
    double[] weights = given.numbers("coefficients");
    double[] biases = given.numbers("intercepts");
    int outputs =
        biases.length > 0
            ? biases.length
            : Math.max(given.values("classlabels").size(), Protos.intAttribute(node, "targets", 1));
    if (weights.length == 0 || outputs < 1 || weights.length % outputs != 0) {
      throw given.refusal("has coefficients that do not fit its outputs");
    }
    return nodes.add(
        "Gemm",
        Map.of("transB", 1),
        node.getInput(0),
        nodes.floats(Arrays.stream(weights), outputs, weights.length / outputs),
        nodes.floats(Arrays.stream(Arrays.copyOf(biases, outputs)), outputs));
  }

  private static void squash(Nodes nodes, NodeProto node, String scores) {
    String operator =
        switch (ForestReader.squash(node).orElseThrow()) {
          case NONE -> "Identity";
          case SOFTMAX -> "Softmax";
          case LOGISTIC -> "Sigmoid";
        };
    nodes.add(Protos.node(operator, Map.of(), node.getOutputList().getLast(), scores));
  }

  List<NodeProto> readers(String value) {
    return graph.getNodeList().stream().filter(node -> Protos.reads(node).contains(value)).toList();
  }

  Optional<TensorProto> constant(String name) {
    return graph.getInitializerList().stream()
        .filter(constant -> constant.getName().equals(name))
        .findAny();
  }
}
