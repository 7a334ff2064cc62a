package dev.blindfold.compile.records;

import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import dev.blindfold.compile.onnx.OnnxFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where an exported estimator's scores are, behind the label and the dictionary that it returns.
 *
 * @param scores the name of that value
 * @param classes the names that the file has for them, or none
 */
record Ending(String scores, List<String> classes) {
  /** From the output that the user has {@code chosen}, if any. */
  static Ending of(ModelProto model, @Nullable String chosen) {
    GraphProto graph = model.getGraph();
    List<String> outputs = graph.getOutputList().stream().map(ValueInfoProto::getName).toList();
    List<String> scores =
        chosen != null
            ? List.of(chosen)
            : graph.getOutputList().stream()
                .filter(output -> outputs.size() == 1 || !isLabel(output))
                .map(ValueInfoProto::getName)
                .toList();
    Search search = new Search(model);
    if (scores.size() != 1 || search.producer(scores.getFirst()).isEmpty()) {
      throw OnnxFile.refusal("its outputs are " + outputs + "; choose one with --output");
    }
    if (chosen == null && outputs.size() > 1) {
      graph.getOutputList().stream()
          .filter(Ending::isLabel)
          .forEach(label -> search.requireLargest(label.getName(), scores.getFirst()));
    }
    return new Ending(search.plain(scores.getFirst()), classes(graph));
  }

  private static boolean isLabel(ValueInfoProto output) {
    return Set.of(
            TensorProto.DataType.STRING_VALUE,
            TensorProto.DataType.INT64_VALUE,
            TensorProto.DataType.INT32_VALUE)
        .contains(output.getType().getTensorType().getElemType());
  }

  /** The last node that names classes is the outermost estimator's. */
  private static List<String> classes(GraphProto graph) {
    for (NodeProto node : graph.getNodeList().reversed()) {
      List<String> names = new Attributes(node).words("classlabels");
      if (names.isEmpty() && node.getOpType().equals("ArrayFeatureExtractor")) {
        names =
            graph.getInitializerList().stream()
                .filter(constant ->
                    constant.getName().startsWith("classes")
                        && node.getInputList().indexOf(constant.getName()) == 0)
                .flatMap(constant -> Attributes.values(constant).stream().map(Attributes::word))
                .toList();
      }
      if (!names.isEmpty()) {
        return names;
      }
    }
    return List.of();
  }

  private static final class Search {
    private final Map<String, NodeProto> producers = new HashMap<>();
    private final ModelProto model;

    Search(ModelProto model) {
      this.model = model;
      model
          .getGraph()
          .getNodeList()
          .forEach(node -> node.getOutputList().forEach(name -> producers.put(name, node)));
    }

    Optional<NodeProto> producer(String value) {
      return Optional.ofNullable(producers.get(value)).filter(node -> node.getInputCount() > 0);
    }

    private String operator(String value) {
      return producer(value).map(NodeProto::getOpType).orElse("");
    }

    private String input(String value, int position) {
      return producer(value)
          .filter(node -> position < node.getInputCount())
          .map(node -> node.getInput(position))
          .orElse("");
    }

    /** The label is left out, so it must be no more than the class with the largest score. */
    void requireLargest(String label, String scores) {
      String value = label;
      for (int left = producers.size();
          left > 0
              && operator(value)
                  .matches("Identity|Cast|Reshape|Squeeze|ArrayFeatureExtractor|Gather");
          left--) {
        value = input(value, operator(value).matches("ArrayFeatureExtractor|Gather") ? 1 : 0);
      }
      boolean machine = operator(value).equals("SVMClassifier");
      if (machine
          ? new Attributes(producer(value).orElseThrow()).values("prob_a").isEmpty()
          : !operator(value).matches("ArgMax|(Linear|TreeEnsemble)Classifier")) {
        throw OnnxFile.refusal(
            "its output "
                + label
                + " comes from "
                + operator(value)
                + ", and need not be the class with the largest score; "
                + (machine
                    ? "train it with probability=True"
                    : "if the scores are what you want, choose them with --output " + scores));
      }
    }

    /** Goes back through the nodes that tell nothing new about the classes. */
    String plain(String output) {
      String value = output;
      for (int left = producers.size(); left > 0 && producer(earlier(value)).isPresent(); left--) {
        value = earlier(value);
      }
      return value;
    }

    private String earlier(String value) {
      String first = input(value, 0);
      String second = input(value, 1);
      boolean skipped =
          switch (operator(value)) {
            case "ZipMap", "Identity" -> true;
            case "Normalizer" ->
                new Attributes(producer(value).orElseThrow()).word("norm", "").equals("L1")
                    && sumsToOne(first);
            case "Div" ->
                sumsToOne(first)
                    && operator(second).equals("ReduceSum")
                    && operator(input(second, 0)).equals("Abs")
                    && input(input(second, 0), 0).equals(first);
            case "ArrayFeatureExtractor" ->
                operator(first).equals("LinearClassifier") && isTwoOfSklearns();
            default -> false;
          };
      boolean complement =
          operator(value).equals("Concat")
              && producer(value).orElseThrow().getInputCount() == 2
              && operator(first).equals("Sub")
              && input(first, 1).equals(second)
              && operator(second).equals("Sigmoid")
              && isTwoOfSklearns();
      return skipped ? first : complement ? second : "";
    }

    private boolean sumsToOne(String value) {
      String squash =
          producer(value)
              .map(node -> new Attributes(node).word("post_transform", node.getOpType()))
              .orElse("");
      return squash.equalsIgnoreCase("softmax")
          || (squash.matches("LOGISTIC|Sigmoid") && isTwoOfSklearns());
    }

    /** skl2onnx gives the first of two classes the opposite of the second one's score. */
    private boolean isTwoOfSklearns() {
      return model.getProducerName().equals("skl2onnx") && classes(model.getGraph()).size() == 2;
    }
  }
}
