package dev.blindfold.compile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import ai.onnx.proto.OnnxMl.AttributeProto;
import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import com.google.protobuf.ByteString;
import dev.blindfold.client.Classifier;
import dev.blindfold.client.Prediction;
import dev.blindfold.compile.mpc.Sharing;
import dev.blindfold.compile.onnx.GraphBuilder;
import dev.blindfold.compile.onnx.Protos;
import dev.blindfold.compile.pad.Placement;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Input;
import dev.blindfold.core.Progress;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.table.Numbers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Models of records, built as skl2onnx and onnxmltools write them. */
class RecordImportIT {
  private static final List<String> MODES = List.of("LEQ", "LT", "GTE", "GT", "EQ", "NEQ");
  private static final float[] EDGES = {
    0f,
    -0f,
    Float.MIN_VALUE,
    -Float.MIN_VALUE,
    1,
    Math.nextUp(1f),
    Math.nextDown(1f),
    -1,
    Math.nextUp(-1f),
    0.1f,
    -7e20f,
    Float.MAX_VALUE,
    -Float.MAX_VALUE
  };

  @TempDir Path folder;

  static List<ImportTarget> targets() {
    return List.of(new Sharing(List.of()), new Placement(Placement.Offload.ALL, null));
  }

  /** Lists of strings, of floats and of integers. */
  private static NodeProto ml(
      String operator, Map<String, ?> attributes, String input, String... outputs) {
    NodeProto.Builder node =
        NodeProto.newBuilder()
            .setOpType(operator)
            .setDomain("ai.onnx.ml")
            .addInput(input)
            .addAllOutput(List.of(outputs));
    attributes.forEach((name, value) -> {
      if (value instanceof List<?> list) {
        AttributeProto.Builder attribute = node.addAttributeBuilder().setName(name);
        for (Object one : list) {
          switch (one) {
            case String word ->
                attribute
                    .setType(AttributeProto.AttributeType.STRINGS)
                    .addStrings(ByteString.copyFromUtf8(word));
            case Integer whole ->
                attribute.setType(AttributeProto.AttributeType.INTS).addInts(whole);
            default ->
                attribute
                    .setType(AttributeProto.AttributeType.FLOATS)
                    .addFloats(((Number) one).floatValue());
          }
        }
      } else {
        node.addAllAttribute(Protos.node("", Map.of(name, value), "").getAttributeList());
      }
    });
    return node.build();
  }

  private static GraphProto.Builder table(int columns) {
    return GraphProto.newBuilder()
        .setName("test")
        .addInput(Protos.valueInfo("x", DataType.FP32, -1, columns));
  }

  /**
   * Ends a graph that has a {@code label} and {@code scores} as the exporters do, and imports it.
   */
  private Classifier imported(GraphProto.Builder graph, ImportTarget target, Input... samples)
      throws IOException {
    graph.addNode(
        ml("ZipMap", Map.of("classlabels_strings", List.of("no", "yes")), "scores", "map"));
    graph
        .addOutput(Protos.valueInfo("label", DataType.INT64, -1))
        .addOutputBuilder()
        .setName("map");
    ModelProto.Builder model =
        ModelProto.newBuilder().setIrVersion(8).setProducerName("skl2onnx").setGraph(graph);
    model.addOpsetImportBuilder().setVersion(15);
    model.addOpsetImportBuilder().setDomain("ai.onnx.ml").setVersion(2);
    return imported(model.build(), target, samples);
  }

  private Classifier imported(ModelProto model, ImportTarget target, Input... samples)
      throws IOException {
    Path file = Files.write(folder.resolve("model.onnx"), model.toByteArray());
    try (ImportedModel source = new ImportedModel(file, ImportOptions.of(target))) {
      source.write(
          folder.resolve("m"),
          Stream.of(samples).<Supplier<Input>>map(row -> () -> row).toList(),
          Progress.SILENT);
    }
    return Classifier.builder(folder.resolve("m")).notices(_ -> {}).open();
  }

  /** The lists of a {@code TreeEnsembleClassifier} of two classes. */
  private static final class Trees {
    final Map<String, List<Object>> lists = new HashMap<>();
    int tree;

    void add(String name, Object value) {
      lists.computeIfAbsent(name, _ -> new ArrayList<>()).add(value);
    }

    /** Node n's branches are 2n + 1 and 2n + 2. */
    void node(int id, String mode, int feature, float threshold, boolean missing) {
      boolean leaf = mode.equals("LEAF");
      add("nodes_treeids", tree);
      add("nodes_nodeids", id);
      add("nodes_modes", leaf ? mode : "BRANCH_" + mode);
      add("nodes_featureids", feature);
      add("nodes_values", threshold);
      add("nodes_truenodeids", leaf ? 0 : 2 * id + 1);
      add("nodes_falsenodeids", leaf ? 0 : 2 * id + 2);
      add("nodes_missing_value_tracks_true", missing ? 1 : 0);
    }

    void leaf(int id, float weight) {
      node(id, "LEAF", 0, 0, false);
      add("class_treeids", tree);
      add("class_nodeids", id);
      add("class_ids", 0);
      add("class_weights", weight);
    }

    /** Grows a random tree, and gives its plain definition. */
    ToDoubleFunction<float[]> grow(int id, Random random) {
      if (id > 30 || random.nextInt(6) == 0) {
        float weight = (random.nextInt(65) - 32) / 128f;
        leaf(id, weight);
        return _ -> weight;
      }
      String mode = MODES.get(random.nextInt(MODES.size()));
      int feature = random.nextInt(3);
      float t = EDGES[random.nextInt(EDGES.length)];
      boolean missing = random.nextBoolean();
      node(id, mode, feature, t, missing);
      ToDoubleFunction<float[]> yes = grow(2 * id + 1, random);
      ToDoubleFunction<float[]> no = grow(2 * id + 2, random);
      return row -> {
        float x = row[feature];
        boolean holds =
            List.of(x <= t, x < t, x >= t, x > t, x == t, x != t).get(MODES.indexOf(mode));
        return (holds || (missing && Float.isNaN(x)) ? yes : no).applyAsDouble(row);
      };
    }

    NodeProto onnx(String input, String squash) {
      Map<String, Object> all = new HashMap<>(lists);
      all.put("classlabels_int64s", List.of(0, 1));
      all.put("post_transform", squash);
      return ml("TreeEnsembleClassifier", all, input, "label", "scores");
    }
  }

  @ParameterizedTest
  @MethodSource("targets")
  void everySplitGoesTheWayOfItsDefinition(ImportTarget target) throws IOException {
    Random random = new Random(1);
    Trees trees = new Trees();
    List<ToDoubleFunction<float[]>> plain = new ArrayList<>();
    for (; trees.tree < 20; trees.tree++) {
      plain.add(trees.grow(0, random));
    }
    float[] values = Arrays.copyOf(EDGES, EDGES.length + 1);
    values[EDGES.length] = Float.NaN;
    List<Numbers> rows =
        Stream.generate(() -> random.ints(3, 0, values.length).toArray())
            .map(at -> new Numbers(new float[] {values[at[0]], values[at[1]], values[at[2]]}))
            .limit(400)
            .toList();
    try (Classifier classifier = imported(table(3).addNode(trees.onnx("x", "LOGISTIC")), target)) {
      List<Prediction> answers = classifier.classify(rows);
      for (int i = 0; i < rows.size(); i++) {
        float[] row = rows.get(i).values();
        double sum = plain.stream().mapToDouble(tree -> tree.applyAsDouble(row)).sum();
        assertThat((double) answers.get(i).probabilities()[1])
            .isCloseTo(1 / (1 + Math.exp(-sum)), within(1e-6));
      }
    }
  }

  /** Thirty floats of a thirtieth do not add up to what they should. */
  private static NodeProto thirtyStumps() {
    Trees trees = new Trees();
    for (; trees.tree < 30; trees.tree++) {
      trees.node(0, "LEQ", 0, 7654.25f + trees.tree, false);
      trees.leaf(1, 0);
      trees.leaf(2, 1 / 30f);
    }
    return trees.onnx("x", "NONE");
  }

  @ParameterizedTest
  @MethodSource("targets")
  void aTiedVoteGoesToTheFirstClass(ImportTarget target) throws IOException {
    try (Classifier classifier = imported(table(1).addNode(thirtyStumps()), target)) {
      assertThat(classifier.classify(new float[] {7669}).probabilities())
          .containsExactly(0.5f, 0.5f);
      assertThat(classifier.classify(new float[] {7669}).label()).isEqualTo("no");
      assertThat(classifier.classify(new float[] {7670}).label()).isEqualTo("yes");
    }
  }

  @Test
  void underMpcTheDeviceHoldsNoTreeAndSendsOneSizeForAnyValue() throws IOException {
    try (Classifier classifier =
            imported(table(1).addNode(thirtyStumps()), new Sharing(List.of()));
        Stream<Path> files = Files.list(folder.resolve("m/client"))) {
      assertThat(files)
          .allSatisfy(file ->
              assertThat(file).hasExtension("json").content().doesNotContain("7654.", "0.0333"));
      List<Long> totals = new ArrayList<>();
      for (float value : new float[] {0, Float.NaN, -1e30f}) {
        classifier.classify(new float[] {value});
        totals.add(classifier.statistics().bytesUp() + classifier.statistics().bytesDown());
      }
      assertThat(totals.getFirst()).isPositive();
      assertThat(totals)
          .containsExactly(totals.getFirst(), 2 * totals.getFirst(), 3 * totals.getFirst());
    }
  }

  @Test
  void treesWithALoopAreRefused() {
    Trees trees = new Trees();
    trees.node(0, "LEQ", 0, 1, false);
    trees.leaf(1, 1);
    trees.lists.get("nodes_falsenodeids").set(0, 0);
    assertThatThrownBy(
            () -> imported(table(1).addNode(trees.onnx("x", "NONE")), new Sharing(List.of())))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("do not make trees");
  }

  private static NodeProto logistic(String input, double bias, Double... weights) {
    return ml(
        "LinearClassifier",
        Map.of(
            "classlabels_ints", List.of(0, 1),
            "coefficients",
                Stream.concat(Stream.of(weights).map(weight -> -weight), Stream.of(weights))
                    .toList(),
            "intercepts", List.of(-bias, bias),
            "post_transform", "LOGISTIC"),
        input,
        "label",
        "scores");
  }

  private static void assertLogit(Prediction answer, double logit) {
    assertThat((double) answer.probabilities()[1])
        .isCloseTo(1 / (1 + Math.exp(-logit)), within(0.01));
  }

  @ParameterizedTest
  @MethodSource("targets")
  void aPipelineImputesScalesAndEncodesItsNamedColumns(ImportTarget target) throws IOException {
    GraphProto.Builder graph =
        GraphProto.newBuilder()
            .setName("test")
            .addInput(Protos.valueInfo("pay__EUR_", DataType.FP64, -1, 1));
    graph
        .addInput(Protos.valueInfo("job", DataType.FP32, -1, 1))
        .getInputBuilder(1)
        .getTypeBuilder()
        .getTensorTypeBuilder()
        .setElemType(TensorProto.DataType.STRING_VALUE);
    graph
        .addInitializer(Protos.longs("flat", -1, 2))
        .addNode(
            ml(
                "Imputer",
                Map.of("imputed_value_floats", List.of(60000f), "replaced_value_float", Float.NaN),
                "pay__EUR_",
                "filled"))
        .addNode(
            ml(
                "Scaler",
                Map.of("offset", List.of(50000f), "scale", List.of(1e-4f)),
                "filled",
                "scaled"))
        .addNode(
            ml(
                "OneHotEncoder",
                Map.of("cats_strings", List.of("cook", "nan"), "zeros", 1),
                "job",
                "hot"))
        .addNode(Protos.node("Reshape", Map.of(), "jobs", "hot", "flat"))
        .addNode(Protos.node("Concat", Map.of("axis", 1), "all", "jobs", "scaled"))
        .addNode(logistic("all", 0.25, 1.0, -2.0, 0.5));
    Path rows =
        Files.writeString(
            folder.resolve("rows.csv"), "job,pay (EUR)\ncook,20000\nNA,\npilot,70000\n");
    try (Classifier classifier = imported(graph, target)) {
      List<Prediction> answers = classifier.classify(classifier.rows(rows));
      assertThat(classifier.classes()).containsExactly("no", "yes");
      assertLogit(answers.get(0), 0.25 + 1 - 1.5);
      assertLogit(answers.get(1), 0.25 - 2 + 0.5);
      assertLogit(answers.get(2), 0.25 + 1);
    }
  }

  @Test
  void rawColumnsGetRangesFromDataAndAValueOutsideIsRefused() throws IOException {
    Input[] samples =
        IntStream.range(0, 9)
            .mapToObj(i -> new Numbers(new float[] {2001.37f + i, 1e-4f * i}))
            .toArray(Input[]::new);
    try (Classifier classifier =
        imported(
            table(2).addNode(logistic("x", -1003, 0.5, 1000.0)), new Sharing(List.of()), samples)) {
      assertLogit(classifier.classify(new float[] {2004, 7e-4f}), -1 + 0.7);
      assertThatThrownBy(() -> classifier.classify(new float[] {2100, 0}))
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining("column 1 is outside");
      assertThatThrownBy(() -> classifier.classify(new float[] {2004, Float.NaN}))
          .hasMessageContaining("column 2 is empty");
      assertThat(folder.resolve("m/client/manifest.json")).content().doesNotContain(".37", ".36");
    }
  }

  @ParameterizedTest
  @MethodSource("targets")
  void aSignalGoesThroughAConvolutionAndAPool(ImportTarget target) throws IOException {
    GraphBuilder onnx = new GraphBuilder();
    String x = onnx.input("x", DataType.FP32, -1, 1, 5);
    x =
        onnx.node(
            "Conv",
            x,
            onnx.constant(TensorData.ofFloats(new int[] {1, 1, 2}, new float[] {-1, 1})));
    x =
        onnx.node(
            "MaxPool",
            Map.of("kernel_shape", new int[] {2}, "strides", new int[] {2}),
            onnx.node("Relu", x));
    try (Classifier classifier =
        imported(onnx.build(onnx.node("Flatten", x), DataType.FP32, -1, 2), target)) {
      assertLogit(classifier.classify(new float[] {0, 1, -2, 0.5f, 1}), 2.5 - 1);
    }
  }

  @Test
  void aLabelThatIsNotTheLargestScoreIsRefused() {
    GraphProto.Builder nearest =
        table(2)
            .addNode(Protos.node("Abs", Map.of(), "scores", "x"))
            .addNode(Protos.node("ArgMin", Map.of("axis", 1), "label", "scores"));
    assertThatThrownBy(() -> imported(nearest, new Sharing(List.of())))
        .hasMessageContaining("comes from ArgMin");
  }

  @Test
  void withoutDataRangesComeFromTheWeights() throws IOException {
    try (Classifier classifier =
        imported(table(2).addNode(logistic("x", 0, 1e-6, -1000.0)), new Sharing(List.of()))) {
      assertLogit(classifier.classify(new float[] {9e6f, 0.0085f}), 0.5);
    }
  }
}
