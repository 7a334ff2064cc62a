package dev.blindfold.compile.onnx;

import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import dev.blindfold.core.DataType;
import dev.blindfold.core.TensorData;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Computes the loops, branches and sequences that do not depend on the input, which ONNX Runtime's
 * folding leaves in. PyTorch exports {@code as_strided}, as in ConvNeXt, as such a loop, whose
 * result is the indices of a Gather.
 */
final class FixedValues {
  private static final Pattern RANDOM = Pattern.compile("Random.*|Multinomial|Bernoulli|Dropout");

  private FixedValues() {}

  /** Folds a model with one input of a fixed shape; {@code probe} is such an input. */
  static ModelProto fold(ModelProto source, TensorData probe, UnaryOperator<ModelProto> folding) {
    ModelProto model = folding.apply(source);
    for (int round = 0; ; round++) {
      Set<String> fixed = fixed(model.getGraph());
      Set<String> tensors = tensors(model.getGraph());
      List<NodeProto> live =
          model.getGraph().getNodeList().stream()
              .filter(node -> !fixed.containsAll(node.getOutputList()))
              .toList();
      List<String> wanted =
          live.stream()
              .flatMap(node -> Protos.reads(node).stream())
              .filter(fixed::contains)
              .distinct()
              .toList();
      if (wanted.isEmpty()
          || !tensors.containsAll(wanted)
          || fixed.contains(model.getGraph().getOutput(0).getName())) {
        return model;
      }
      model =
          folding.apply(replaced(model, live, wanted, probe, new Rewrite(model, "fixed" + round)));
    }
  }

  /** The nodes' outputs that are tensors, and not sequences or optionals. */
  static Set<String> tensors(GraphProto graph) {
    Set<String> tensors = new LinkedHashSet<>();
    for (NodeProto node : graph.getNodeList()) {
      String operator = node.getOpType();
      if (operator.matches("Sequence(Construct|Empty|Erase|Insert|Map)|SplitToSequence|Optional")) {
        continue;
      }
      List<ValueInfoProto> declared =
          Protos.attribute(node, operator.equals("If") ? "then_branch" : "body")
              .map(body -> body.getG().getOutputList())
              .orElse(List.of());
      // A loop's body gives its condition first.
      int first = operator.equals("Loop") ? 1 : 0;
      for (int i = 0; i < node.getOutputCount(); i++) {
        if (first + i >= declared.size() || !declared.get(first + i).getType().hasSequenceType()) {
          tensors.add(node.getOutput(i));
        }
      }
    }
    tensors.remove("");
    return tensors;
  }

  private static Set<String> fixed(GraphProto graph) {
    Set<String> varying = new HashSet<>(Set.of(graph.getInput(0).getName()));
    Set<String> fixed = new HashSet<>();
    for (NodeProto node : graph.getNodeList()) {
      boolean random =
          Protos.nodes(GraphProto.newBuilder().addNode(node).build())
              .anyMatch(one -> RANDOM.matcher(one.getOpType()).matches());
      (random || !Collections.disjoint(varying, Protos.reads(node)) ? varying : fixed)
          .addAll(node.getOutputList());
    }
    return fixed;
  }

  private static ModelProto replaced(
      ModelProto model,
      List<NodeProto> live,
      List<String> wanted,
      TensorData probe,
      Rewrite graph) {
    Predicate<NodeProto> gathers =
        node -> node.getOpType().equals("Gather") && wanted.contains(node.getInput(1));
    List<String> names =
        Stream.concat(wanted.stream(), live.stream().filter(gathers).map(node -> node.getInput(0)))
            .distinct()
            .toList();
    ModelProto.Builder open = model.toBuilder();
    GraphProto.Builder outputs = open.getGraphBuilder().clearOutput();
    names.forEach(name -> outputs.addOutputBuilder().setName(name));
    List<TensorData> values = Probes.run(open.build(), List.of(List.of(probe))).getFirst();
    for (int i = 0; i < wanted.size(); i++) {
      graph.constant(Protos.tensor(values.get(i)).setName(wanted.get(i)).build());
    }
    for (NodeProto node : live) {
      TensorData indices = gathers.test(node) ? values.get(names.indexOf(node.getInput(1))) : null;
      if (indices != null
          && takesAllInOrder(indices, values.get(names.indexOf(node.getInput(0))))) {
        String whole =
            live.stream()
                .filter(one ->
                    one.getOpType().equals("Reshape") && one.getOutput(0).equals(node.getInput(0)))
                .findAny()
                .orElse(node)
                .getInput(0);
        String shape = graph.constant(Protos.longs(graph.fresh(), indices.shape()));
        graph.define(node.getOutput(0), graph.node("Reshape", whole, shape));
      } else {
        graph.keep(node);
      }
    }
    return graph.finish();
  }

  /** Such a Gather is only a change of shape, which a batch and shares can go through. */
  private static boolean takesAllInOrder(TensorData indices, TensorData data) {
    return indices.type() == DataType.INT64
        && Arrays.equals(data.shape(), new int[] {indices.size()})
        && IntStream.range(0, indices.size())
            .allMatch(i -> indices.bytes().getLong(Long.BYTES * i) == i);
  }
}
