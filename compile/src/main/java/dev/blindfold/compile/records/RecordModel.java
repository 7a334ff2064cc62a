package dev.blindfold.compile.records;

import static java.util.Objects.requireNonNull;

import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.OperatorSetIdProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import dev.blindfold.compile.onnx.FloatForms;
import dev.blindfold.compile.onnx.FloatWidths;
import dev.blindfold.compile.onnx.Malformations;
import dev.blindfold.compile.onnx.OnnxFile;
import dev.blindfold.compile.onnx.Protos;
import dev.blindfold.compile.onnx.Rehearsal;
import dev.blindfold.compile.onnx.SourceModel;
import dev.blindfold.core.DataType;
import dev.blindfold.core.image.Size;
import dev.blindfold.core.model.ModelTask;
import dev.blindfold.core.table.Columns;
import dev.blindfold.core.table.Feature;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An ONNX model of records or signals, as its columns, its features and its estimator. */
public final class RecordModel {
  /** A square of inputs is taken for a flattened image from this side on. */
  private static final int SMALLEST_IMAGE = 8;

  private static final int OPSET = 13;
  private static final String INPUT = "blindfold/record";

  private final ModelProto source;
  private final Ending ending;
  private final Estimator estimator;
  private final Inputs.Layout layout;

  /** The value that the estimator reads, and its shape for one record. */
  private final String entry;

  private final int[] shape;
  private final int batch;
  private final int type;

  /**
   * Whether a model's form says that it takes records, and no images. If an output was {@code
   * chosen}, the operators that make its label say nothing.
   */
  public static boolean recognises(ModelProto model, boolean chosen) {
    List<ValueInfoProto> inputs = Inputs.of(model.getGraph());
    if (usesMl(model) && (!chosen || inputs.size() > 1)) {
      return true;
    }
    if (inputs.size() != 1) {
      return !inputs.isEmpty()
          && inputs.stream()
              .map(Protos::shapeOf)
              .allMatch(shape -> shape.length == 2 && shape[1] == 1);
    }
    int[] shape = Protos.shapeOf(inputs.getFirst());
    return switch (shape.length) {
      case 1 -> shape[0] > 0;
      case 2 ->
          shape[1] > 0
              && (shape[1] < SMALLEST_IMAGE * SMALLEST_IMAGE || Math.sqrt(shape[1]) % 1 != 0);
      case 3 ->
          shape[1] > 0
              && shape[2] > 0
              && shape[1] != shape[2]
              && Math.min(shape[1], shape[2]) < SMALLEST_IMAGE;
      default -> false;
    };
  }

  /** Whether it has operators of {@code ai.onnx.ml}, and an input that is a row. */
  private static boolean usesMl(ModelProto model) {
    return model.getGraph().getNodeList().stream()
            .anyMatch(node -> node.getDomain().equals(Attributes.DOMAIN))
        && Inputs.of(model.getGraph()).stream()
            .allMatch(input -> Protos.shapeOf(input).length <= 2);
  }

  /** With the {@code output} to use, if the user has chosen one. */
  public RecordModel(ModelProto source, @Nullable String output) {
    GraphProto graph = source.getGraph();
    OnnxFile.refuseIfAny(Malformations.in(graph));
    List<ValueInfoProto> declared = Inputs.of(graph);
    if (declared.isEmpty()) {
      throw OnnxFile.refusal("it takes no input");
    }
    Inputs inputs = new Inputs(declared);
    int[] first = Protos.shapeOf(declared.getFirst());
    int own = declared.getFirst().getType().getTensorType().getElemType();
    this.source = source;
    this.ending = Ending.of(source, output);
    this.batch = usesMl(source) || first.length < 2 ? 1 : Math.max(1, first[0]);
    this.type =
        usesMl(source)
                || declared.size() > 1
                || own == TensorProto.DataType.DOUBLE_VALUE
                || own == TensorProto.DataType.FLOAT16_VALUE
            ? TensorProto.DataType.FLOAT_VALUE
            : own;

    Map<String, Block> known =
        batch == 1 && type == TensorProto.DataType.FLOAT_VALUE
            ? new Front(graph, inputs.blocks(), inputs::isWhole).values()
            : inputs.blocks();
    Estimator behind = Estimator.of(graph, ending.scores(), known.keySet());
    if ((behind.inputs().size() != 1 || known.containsKey(ending.scores()))
        && declared.size() == 1) {
      known = inputs.blocks();
      behind = Estimator.of(graph, ending.scores(), known.keySet());
    }
    this.estimator = behind;
    if (estimator.inputs().size() != 1) {
      throw OnnxFile.refusal(
          "its inputs are joined only after "
              + estimator.inputs().stream()
                  .flatMap(value -> estimator.readers(value).stream())
                  .map(NodeProto::getOpType)
                  .distinct()
                  .sorted()
                  .collect(Collectors.joining(", "))
              + "; before that, columns may only be selected, imputed, scaled and encoded");
    }
    this.entry = estimator.inputs().iterator().next();
    Block features = requireNonNull(known.get(entry));
    this.shape = features.shape();
    this.layout =
        inputs.layout(
            features.cells(),
            estimator.readers(entry).stream()
                .allMatch(node -> node.getOpType().startsWith("TreeEnsemble")));
    if (forest().stream()
        .flatMap(Forest::splits)
        .anyMatch(split -> split.feature() >= features().size())) {
      throw OnnxFile.refusal("its trees split on more columns than its input has");
    }
  }

  public Columns columns() {
    return layout.columns();
  }

  public List<Feature> features() {
    return layout.features();
  }

  /** The names that the file has for its classes, or none. */
  public List<String> classes() {
    return ending.classes();
  }

  /** What the operators say that the output is, if they do. */
  public Optional<ModelTask> task() {
    if (!classes().isEmpty()) {
      return Optional.of(ModelTask.CLASSES);
    }
    return source.getGraph().getNodeList().stream()
        .filter(node -> node.getOpType().endsWith("Regressor"))
        .map(_ -> ModelTask.VALUES)
        .findAny();
  }

  /** The estimator, if it is one ensemble of trees. */
  public Optional<Forest> forest() {
    return Optional.ofNullable(estimator.forest());
  }

  /** What the user should know if the file may not answer as the estimator in Python does. */
  public Optional<String> doubt() {
    boolean unguided =
        forest().filter(trees -> trees.splits().noneMatch(Forest.Split::missingIsTrue)).isPresent();
    return unguided
            && source.getProducerName().equals("skl2onnx")
            && features().stream().noneMatch(Feature::imputes)
        ? Optional.of(
            "skl2onnx does not record which way these trees send an empty cell, so a row that has"
                + " one may not get scikit-learn's answer. If yours can, put a SimpleImputer in the"
                + " pipeline")
        : Optional.empty();
  }

  /** From the columns' inputs to the scores, in the forms that the compilers take. */
  public FloatForms whole(Rehearsal rehearsal) {
    int width = columns().size();
    return model(
        width, nodes -> nodes.features(INPUT, width, features(), opset()), Nodes::add, rehearsal);
  }

  /**
   * The estimator alone, for features that come as (feature − centre) / reach. The centres must be
   * zero unless it begins with a dense layer, in whose bias they go.
   */
  public ModelProto scaled(double[] centres, double[] reaches) {
    int width = reaches.length;
    boolean centred = Arrays.stream(centres).anyMatch(centre -> centre != 0);
    return model(
            width,
            nodes -> nodes.add("Mul", INPUT, nodes.floats(Arrays.stream(reaches), width)),
            (nodes, node) -> {
              if (!centred || !node.getInputList().contains(entry)) {
                nodes.add(node);
                return;
              }
              UnaryOperator<String> layer =
                  x ->
                      nodes.add(
                          node.toBuilder()
                              .clearName()
                              .setInput(0, x)
                              .setOutput(0, nodes.name())
                              .build());
              String bias =
                  nodes.add(
                      "Sub",
                      layer.apply(nodes.floats(Arrays.stream(centres), shape)),
                      layer.apply(nodes.floats(Arrays.stream(new double[width]), shape)));
              nodes.add(Protos.node("Add", Map.of(), node.getOutput(0), layer.apply(entry), bias));
            },
            Rehearsal.NONE)
        .plain();
  }

  /** Whether the features go into one dense layer, and nowhere else. */
  boolean beginsDense() {
    List<NodeProto> readers = estimator.readers(entry);
    return batch == 1
        && shape.length == 2
        && readers.size() == 1
        && Protos.operator(readers.getFirst()).matches("MatMul|Gemm")
        && firstWeights().filter(weights -> weights.getDimsCount() == 2).isPresent();
  }

  private Optional<TensorProto> firstWeights() {
    return estimator.readers(entry).stream()
        .filter(node -> node.getInputCount() > 1)
        .findFirst()
        .flatMap(node -> estimator.constant(node.getInput(1)));
  }

  /**
   * For each feature, the size of its largest weight in the first layer; 1 if that is not known.
   */
  double[] heaviest() {
    int width = features().size();
    double[] sizes =
        firstWeights().stream()
            .flatMap(weights -> Attributes.values(weights).stream())
            .mapToDouble(value -> value instanceof Double weight ? Math.abs(weight) : 1)
            .toArray();
    double[] heaviest = new double[width];
    if (!beginsDense() || sizes.length % width != 0) {
      Arrays.fill(heaviest, Arrays.stream(sizes).max().orElse(1));
      return heaviest;
    }
    boolean transposed = Protos.intAttribute(estimator.readers(entry).getFirst(), "transB", 0) != 0;
    for (int i = 0; i < sizes.length; i++) {
      int feature = transposed ? i % width : i / (sizes.length / width);
      heaviest[feature] = Math.max(heaviest[feature], sizes[i]);
    }
    return heaviest;
  }

  private FloatForms model(
      int width,
      Function<Nodes, String> front,
      BiConsumer<Nodes, NodeProto> behind,
      Rehearsal rehearsal) {
    GraphProto.Builder graph =
        estimator.graph().toBuilder()
            .clearNode()
            .addInput(Protos.valueInfo(INPUT, DataType.FP32, batch, width));
    Nodes nodes = new Nodes(graph, "features");
    int[] batched = shape.clone();
    batched[0] *= batch;
    String features =
        nodes.add("Reshape", front.apply(nodes), nodes.longs(batched, batched.length));
    nodes.add(
        Protos.node("Cast", Map.of("to", type), entry, features).toBuilder().clearName().build());
    estimator.graph().getNodeList().forEach(node -> behind.accept(nodes, node));
    graph.addOutputBuilder().setName(ending.scores());

    Map<String, Long> opsets = new TreeMap<>(Map.of(Attributes.DOMAIN, 1L));
    source.getOpsetImportList().forEach(set -> opsets.put(set.getDomain(), set.getVersion()));
    opsets.remove("ai.onnx");
    opsets.put("", opset());
    ModelProto.Builder model =
        source.toBuilder().setGraph(FloatWidths.single(graph.build())).clearOpsetImport();
    opsets.forEach(
        (domain, version) -> model.addOpsetImportBuilder().setDomain(domain).setVersion(version));
    return new FloatForms(
        model.build(), form -> SourceModel.adapt(form, new Size(width, 1), null, rehearsal));
  }

  /** Exporters give trees whichever old version will do, or none. */
  private long opset() {
    return source.getOpsetImportList().stream()
        .filter(set -> estimator.forest() == null && set.getDomain().matches("|ai\\.onnx"))
        .mapToLong(OperatorSetIdProto::getVersion)
        .max()
        .orElse(OPSET);
  }
}
