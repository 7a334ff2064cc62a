package dev.blindfold.compile.records;

import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import dev.blindfold.compile.onnx.Protos;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.table.Feature;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Follows a record's cells through the nodes that select, encode, impute and scale them. Each such
 * node's value is known as a {@link Block}; the estimator begins where that ends.
 */
final class Front {
  /** How pandas spells an empty cell once a column is text. */
  private static final List<String> EMPTY = List.of("nan", "None", "<NA>");

  private final GraphProto graph;
  private final Map<String, TensorProto> constants = new HashMap<>();
  private final Map<String, Block> blocks;
  private final IntPredicate isWhole;

  /** From the graph's {@code inputs}, of which the columns that hold integers are told. */
  Front(GraphProto graph, Map<String, Block> inputs, IntPredicate isWhole) {
    this.graph = graph;
    this.blocks = new HashMap<>(inputs);
    this.isWhole = isWhole;
    graph.getInitializerList().forEach(constant -> constants.put(constant.getName(), constant));
    for (NodeProto node : graph.getNodeList()) {
      if (node.getOutputCount() != 1) {
        continue;
      }
      if (Protos.operator(node).equals("Constant")) {
        Protos.attribute(node, "value")
            .ifPresent(value -> constants.put(node.getOutput(0), value.getT()));
      } else if (node.getInputCount() > 0
          && (node.getInputList().stream().anyMatch(blocks::containsKey) || isEncoder(node))
          && node.getInputList().stream()
              .allMatch(name -> blocks.containsKey(name) || constants.containsKey(name))) {
        follow(node).ifPresent(block -> blocks.put(node.getOutput(0), block));
      }
    }
  }

  /** The values that depend on the record. */
  Map<String, Block> values() {
    return blocks.entrySet().stream()
        .filter(value -> !value.getValue().isConstant())
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private static boolean isEncoder(NodeProto node) {
    return node.getOpType().matches("(OneHot|Label)Encoder");
  }

  /** One of a node's inputs. A constant that cannot be read is a block that fits nothing. */
  private Block input(NodeProto node, int position) {
    String name = position < node.getInputCount() ? node.getInput(position) : "";
    TensorProto constant = constants.get(name);
    return constant == null
        ? blocks.getOrDefault(name, new Block(new int[] {0}, List.of()))
        : new Block(
            Protos.shapeOf(constant),
            Attributes.values(constant).stream().<Cell>map(Cell::constant).toList());
  }

  private Optional<Block> follow(NodeProto node) {
    Block x = input(node, 0);
    if (x.cells().isEmpty()
        || x.shape().length == 0
        || x.cells().size() != Shapes.size(x.shape())) {
      return Optional.empty();
    }
    Attributes given = new Attributes(node);
    return switch (Protos.operator(node)) {
      case "Identity" -> Optional.of(x);
      case "Cast" -> Optional.of(x).filter(_ -> keepsValues(node, x));
      case "Reshape" -> operand(node, 1).flatMap(shape -> x.reshaped(shape.ints()));
      case "Concat" ->
          Block.joined(
              IntStream.range(0, node.getInputCount()).mapToObj(i -> input(node, i)).toList(),
              x.axis(Protos.intAttribute(node, "axis", 1)));
      case "Gather" ->
          operand(node, 1)
              .filter(places -> places.shape().length == 1)
              .flatMap(
                  places -> x.picked(x.axis(Protos.intAttribute(node, "axis", 0)), places.ints()));
      case "Slice" -> slice(node, x);
      case "Add", "Sub", "Mul", "Div" ->
          operand(node, 1).filter(x::takes).map(c -> arithmetic(node.getOpType(), x, c));
      case "Where" -> where(x, input(node, 1), input(node, 2));
      case "ai.onnx.ml.ArrayFeatureExtractor" ->
          operand(node, 1).flatMap(places -> x.picked(x.axis(-1), places.ints()));
      case "ai.onnx.ml.Scaler" -> Optional.of(scaled(x, given));
      case "ai.onnx.ml.Imputer" -> Optional.of(imputed(x, given));
      case "ai.onnx.ml.OneHotEncoder" -> Optional.of(oneHot(x, given));
      case "ai.onnx.ml.LabelEncoder" -> Optional.of(labelled(x, given));
      default -> Optional.empty();
    };
  }

  private Optional<Block> operand(NodeProto node, int position) {
    return Optional.of(input(node, position))
        .filter(block -> !block.cells().isEmpty() && block.isConstant());
  }

  /** Exporters make integers of numbers that are categories, and truth values of 0 and 1. */
  private boolean keepsValues(NodeProto cast, Block x) {
    int to = Protos.intAttribute(cast, "to", 0);
    return switch (to) {
      case TensorProto.DataType.FLOAT_VALUE, TensorProto.DataType.DOUBLE_VALUE -> true;
      case TensorProto.DataType.BOOL_VALUE ->
          isReadOnlyBy(cast, node -> node.getOpType().equals("Where"));
      case TensorProto.DataType.INT64_VALUE, TensorProto.DataType.INT32_VALUE ->
          isReadOnlyBy(cast, Front::isEncoder)
              || x.cells().stream()
                  .allMatch(cell ->
                      !(cell instanceof Cell.Numeric(int column, Feature steps))
                          || (isWhole.test(column) && !steps.scales()));
      default -> false;
    };
  }

  private boolean isReadOnlyBy(NodeProto node, Predicate<NodeProto> reader) {
    return graph.getNodeList().stream()
        .filter(other -> other.getInputList().contains(node.getOutput(0)))
        .allMatch(reader);
  }

  private Optional<Block> slice(NodeProto node, Block x) {
    int[] given =
        IntStream.range(1, node.getInputCount())
            .flatMap(i -> operand(node, i).stream().flatMapToInt(c -> Arrays.stream(c.ints())))
            .toArray();
    if (given.length != node.getInputCount() - 1
        || given.length < 3
        || (given.length > 3 && given[3] != 1)) {
      return Optional.empty();
    }
    int length = x.shape()[x.axis(given[2])];
    IntUnaryOperator place = at -> Math.clamp(at < 0 ? at + length : at, 0, length);
    return x.picked(
        x.axis(given[2]),
        IntStream.range(place.applyAsInt(given[0]), place.applyAsInt(given[1])).toArray());
  }

  private static Block arithmetic(String operator, Block x, Block constant) {
    return x.with(at -> {
      float c =
          constant.value(at % constant.cells().size()) instanceof Double number
              ? number.floatValue()
              : Float.NaN;
      return x.cells()
          .get(at)
          .then(steps ->
              switch (operator) {
                case "Add" -> steps.plus(c);
                case "Sub" -> steps.plus(-c);
                case "Mul" -> steps.times(c);
                default -> steps.times(1 / c);
              });
    });
  }

  private static Block scaled(Block x, Attributes given) {
    double[] offsets = forEach(x, given, "offset");
    double[] scales = forEach(x, given, "scale");
    return x.with(at ->
        x.cells()
            .get(at)
            .then(steps -> steps.plus((float) -offsets[at]).times((float) scales[at])));
  }

  private static Block imputed(Block x, Attributes given) {
    double[] fills = forEach(x, given, "imputed_value");
    String type = given.numbers("imputed_value_floats").length > 0 ? "float" : "int64";
    float missing =
        (float) Arrays.stream(given.numbers("replaced_value_" + type)).findFirst().orElse(0) + 0f;
    return x.with(at ->
        x.cells()
            .get(at)
            .then(steps -> {
              if (steps.imputes() || (steps.scales() && !Float.isNaN(missing))) {
                throw given.refusal("comes after another step; impute each column once, and first");
              }
              return steps.imputing(missing, (float) steps.undo(fills[at]));
            }));
  }

  /** An attribute that has one number, or one for each place along the last axis. */
  private static double[] forEach(Block x, Attributes given, String name) {
    double[] numbers = given.numbers(name);
    if (numbers.length != 1 && numbers.length != x.width()) {
      throw given.refusal("has " + numbers.length + " numbers for " + x.width() + " columns");
    }
    return IntStream.range(0, x.cells().size())
        .mapToDouble(at -> numbers[at % numbers.length])
        .toArray();
  }

  private static Block oneHot(Block x, Attributes given) {
    List<Object> categories = given.values("cats");
    boolean closed = Protos.intAttribute(given.node(), "zeros", 1) == 0;
    List<Cell> cells = new ArrayList<>();
    for (Cell cell : x.cells()) {
      Cell.Word word = encoded(cell, categories, given);
      categories.forEach(
          category -> cells.add(word.mapped(value -> category.equals(value) ? 1.0 : 0.0, closed)));
    }
    return new Block(
        IntStream.concat(Arrays.stream(x.shape()), IntStream.of(categories.size())).toArray(),
        cells);
  }

  private static Block labelled(Block x, Attributes given) {
    List<Object> keys = given.values("keys");
    List<Object> values = given.values("values");
    if (keys.isEmpty() || keys.size() != values.size()) {
      throw given.refusal("has no value for each key; export it with a later opset");
    }
    boolean floats = !given.values("values_floats").isEmpty();
    boolean words = values.getFirst() instanceof String;
    Object other =
        Stream.of(
                "default_tensor",
                words ? "default_string" : floats ? "default_float" : "default_int64")
            .flatMap(name -> given.values(name).stream())
            .findFirst()
            .orElse(words ? "_Unused" : floats ? (Object) 0.0 : (Object) (-1.0));
    return x.with(at ->
        encoded(x.cells().get(at), keys, given)
            .mapped(key -> keys.contains(key) ? values.get(keys.indexOf(key)) : other, false));
  }

  /** If pandas' word for an empty cell is among the keys, then an empty cell is that word. */
  private static Cell.Word encoded(Cell cell, List<Object> keys, Attributes encoder) {
    Optional<String> empty =
        EMPTY.stream().filter(word -> keys.contains(word) && !keys.contains("")).findFirst();
    Cell.Word word = cell.asWord(keys, encoder);
    return empty.isEmpty()
        ? word
        : word.asWord(List.of(""), encoder)
            .mapped(value -> value.equals("") ? empty.get() : value, false);
  }

  /**
   * As an imputer of words is exported: a constant where a word passes a test, and else that word.
   */
  private static Optional<Block> where(Block test, Block yes, Block no) {
    if (test.cells().size() != 1
        || yes.cells().size() != 1
        || no.cells().size() != 1
        || !yes.isConstant()
        || !(test.cells().getFirst() instanceof Cell.Word passes)
        || !(no.cells().getFirst() instanceof Cell.Word own)
        || passes.column() != own.column()) {
      return Optional.empty();
    }
    return Optional.of(
        no.with(_ ->
            new Cell.Word(
                own.column(),
                word ->
                    passes.value().apply(word).equals(0.0) ? own.value().apply(word) : yes.value(0),
                Stream.concat(own.words().stream(), passes.words().stream()).distinct().toList(),
                own.closed())));
  }
}
