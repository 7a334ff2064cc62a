package dev.blindfold.compile.onnx;

import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.OperatorSetIdProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import dev.blindfold.core.DataType;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.model.GraphSpec;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Writes an ONNX graph a node at a time. Each method returns the name of the value that it adds.
 */
public final class GraphBuilder {
  private static final int OPSET = 13;
  private static final int IR_VERSION = 8;

  private final GraphProto.Builder graph = GraphProto.newBuilder().setName("blindfold");
  private final int opset;
  private int values;

  public GraphBuilder() {
    this(OPSET);
  }

  /** For a graph that needs the operators of a later {@code opset}. */
  public GraphBuilder(int opset) {
    this.opset = opset;
  }

  /** Declares an input; a dimension of -1 is free. */
  public String input(String name, DataType type, int... shape) {
    graph.addInput(Protos.valueInfo(name, type, shape));
    return name;
  }

  /** Adds a node with one output. Attributes are ints, int arrays, floats or strings. */
  public String node(String operator, Map<String, ?> attributes, String... inputs) {
    String output = operator.toLowerCase(Locale.ROOT) + "_" + ++values;
    graph.addNode(Protos.node(operator, attributes, output, inputs));
    return output;
  }

  public String node(String operator, String... inputs) {
    return node(operator, Map.of(), inputs);
  }

  /** The first input if {@code condition} holds, and otherwise what the operator makes of them. */
  public String unless(String condition, String operator, String... inputs) {
    return node(
        "If",
        Map.of(
            "then_branch", branch("Identity", inputs[0]), "else_branch", branch(operator, inputs)),
        condition);
  }

  private GraphProto branch(String operator, String... inputs) {
    String output = "branch_" + ++values;
    return GraphProto.newBuilder()
        .setName(output)
        .addNode(Protos.node(operator, Map.of(), output, inputs))
        .addOutput(ValueInfoProto.newBuilder().setName(output))
        .build();
  }

  /**
   * Applies {@code body} to each row of {@code rows} in turn, and stacks its results, which have
   * this type and shape. The body may read any earlier value, but its own are not seen outside it.
   */
  public String scan(String rows, UnaryOperator<String> body, DataType type, int... shape) {
    String row = "row_" + ++values;
    int first = graph.getNodeCount();
    String result = body.apply(row);
    GraphProto.Builder loop =
        GraphProto.newBuilder()
            .setName(row)
            .addInput(ValueInfoProto.newBuilder().setName(row))
            .addOutput(Protos.valueInfo(result, type, shape));
    while (graph.getNodeCount() > first) {
      loop.addNode(graph.getNode(first));
      graph.removeNode(first);
    }
    return node("Scan", Map.of("body", loop.build(), "num_scan_inputs", 1), rows);
  }

  public String constant(TensorData value) {
    return constant(Protos.tensor(value).build());
  }

  public String constant(TensorProto value) {
    String name = "constant_" + ++values;
    graph.addInitializer(value.toBuilder().setName(name));
    return name;
  }

  /** A list of 64-bit integers, as ONNX wants for shapes, pads and axes. */
  public String longs(int... list) {
    return constant(Protos.longs("", list));
  }

  public String reshape(String value, int... shape) {
    return node("Reshape", value, longs(shape));
  }

  public String transpose(String value, int... order) {
    return node("Transpose", Map.of("perm", order), value);
  }

  /** Finishes the graph, with {@code value} as its one output. */
  public ModelProto build(String value, DataType type, int... shape) {
    graph.addNode(Protos.node("Identity", Map.of(), GraphSpec.OUTPUT, value));
    graph.addOutput(Protos.valueInfo(GraphSpec.OUTPUT, type, shape));
    return ModelProto.newBuilder()
        .setIrVersion(IR_VERSION)
        .setProducerName("blindfold")
        .addOpsetImport(OperatorSetIdProto.newBuilder().setVersion(opset))
        .setGraph(graph)
        .build();
  }
}
