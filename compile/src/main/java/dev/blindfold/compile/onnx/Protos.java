package dev.blindfold.compile.onnx;

import ai.onnx.proto.OnnxMl.AttributeProto;
import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.TensorShapeProto;
import ai.onnx.proto.OnnxMl.TypeProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import com.google.protobuf.ByteString;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Small conversions between our types and ONNX's. */
public final class Protos {
  private Protos() {}

  public static int elementType(DataType type) {
    return switch (type) {
      case BOOL -> TensorProto.DataType.BOOL_VALUE;
      case UINT8 -> TensorProto.DataType.UINT8_VALUE;
      case INT8 -> TensorProto.DataType.INT8_VALUE;
      case INT16 -> TensorProto.DataType.INT16_VALUE;
      case INT32 -> TensorProto.DataType.INT32_VALUE;
      case INT64 -> TensorProto.DataType.INT64_VALUE;
      case FP16 -> TensorProto.DataType.FLOAT16_VALUE;
      case FP32 -> TensorProto.DataType.FLOAT_VALUE;
      case FP64 -> TensorProto.DataType.DOUBLE_VALUE;
    };
  }

  /** A value's declaration; a dimension of -1 is the free batch. */
  public static ValueInfoProto valueInfo(String name, DataType type, int... shape) {
    return ValueInfoProto.newBuilder()
        .setName(name)
        .setType(
            TypeProto.newBuilder()
                .setTensorType(
                    TypeProto.Tensor.newBuilder()
                        .setElemType(elementType(type))
                        .setShape(shape(shape))))
        .build();
  }

  public static TensorShapeProto shape(int... shape) {
    TensorShapeProto.Builder dimensions = TensorShapeProto.newBuilder();
    for (int size : shape) {
      if (size < 0) {
        dimensions.addDimBuilder().setDimParam("batch");
      } else {
        dimensions.addDimBuilder().setDimValue(size);
      }
    }
    return dimensions.build();
  }

  /** A declared shape, with -1 for each free dimension. */
  public static int[] shapeOf(ValueInfoProto value) {
    return value.getType().getTensorType().getShape().getDimList().stream()
        .mapToInt(size ->
            size.getDimValue() > 0 ? (int) Math.min(Integer.MAX_VALUE, size.getDimValue()) : -1)
        .toArray();
  }

  public static int[] shapeOf(TensorProto tensor) {
    return tensor.getDimsList().stream().mapToInt(Math::toIntExact).toArray();
  }

  public static TensorProto.Builder tensor(TensorData value) {
    TensorProto.Builder tensor =
        TensorProto.newBuilder()
            .setDataType(elementType(value.type()))
            .setRawData(ByteString.copyFrom(value.bytes()));
    Arrays.stream(value.shape()).forEach(tensor::addDims);
    return tensor;
  }

  public static TensorProto longs(String name, int... list) {
    TensorProto.Builder tensor =
        TensorProto.newBuilder()
            .setName(name)
            .setDataType(TensorProto.DataType.INT64_VALUE)
            .addDims(list.length);
    Arrays.stream(list).forEach(tensor::addInt64Data);
    return tensor.build();
  }

  public static boolean isFloat(TensorProto tensor) {
    return tensor.getDataType() == TensorProto.DataType.FLOAT_VALUE;
  }

  /** The elements of a 32-bit float tensor. */
  public static float[] floats(TensorProto tensor) {
    float[] values = new float[Shapes.size(shapeOf(tensor))];
    if (tensor.hasRawData()) {
      raw(tensor).asFloatBuffer().get(values);
    } else {
      for (int i = 0; i < values.length; i++) {
        values[i] = tensor.getFloatData(i);
      }
    }
    return values;
  }

  /** The elements of a 64-bit integer tensor that holds a shape. */
  public static int[] ints(TensorProto tensor) {
    return IntStream.range(0, Shapes.size(shapeOf(tensor)))
        .map(i ->
            Math.toIntExact(
                tensor.hasRawData() ? raw(tensor).getLong(Long.BYTES * i) : tensor.getInt64Data(i)))
        .toArray();
  }

  public static NodeProto node(
      String operator, Map<String, ?> attributes, String output, String... inputs) {
    NodeProto.Builder node =
        NodeProto.newBuilder()
            .setOpType(operator)
            .setName(output)
            .addOutput(output)
            .addAllInput(List.of(inputs));
    new TreeMap<String, Object>(attributes)
        .forEach((name, value) -> {
          AttributeProto.Builder attribute = node.addAttributeBuilder().setName(name);
          switch (value) {
            case int[] list ->
                Arrays.stream(list)
                    .forEach(attribute.setType(AttributeProto.AttributeType.INTS)::addInts);
            case GraphProto branch ->
                attribute.setType(AttributeProto.AttributeType.GRAPH).setG(branch);
            case Integer number -> attribute.setType(AttributeProto.AttributeType.INT).setI(number);
            case Number number ->
                attribute.setType(AttributeProto.AttributeType.FLOAT).setF(number.floatValue());
            default ->
                attribute
                    .setType(AttributeProto.AttributeType.STRING)
                    .setS(ByteString.copyFromUtf8((String) value));
          }
        });
    return node.build();
  }

  /** A node with the names that it reads and writes changed. */
  public static NodeProto renamed(NodeProto node, UnaryOperator<String> rename) {
    return node.toBuilder()
        .clearInput()
        .addAllInput(node.getInputList().stream().map(rename).toList())
        .clearOutput()
        .addAllOutput(node.getOutputList().stream().map(rename).toList())
        .build();
  }

  public static Optional<AttributeProto> attribute(NodeProto node, String name) {
    return node.getAttributeList().stream()
        .filter(attribute -> attribute.getName().equals(name))
        .findAny();
  }

  public static int intAttribute(NodeProto node, String name, int fallback) {
    return attribute(node, name).map(attribute -> (int) attribute.getI()).orElse(fallback);
  }

  public static float floatAttribute(NodeProto node, String name, float fallback) {
    return attribute(node, name).map(AttributeProto::getF).orElse(fallback);
  }

  public static int[] intsAttribute(NodeProto node, String name, int... fallback) {
    return attribute(node, name)
        .map(attribute -> attribute.getIntsList().stream().mapToInt(Math::toIntExact).toArray())
        .orElse(fallback);
  }

  /** A node's operator if it is one of ONNX's own, and otherwise that with its domain in front. */
  public static String operator(NodeProto node) {
    return node.getDomain().isEmpty() || node.getDomain().equals("ai.onnx")
        ? node.getOpType()
        : node.getDomain() + "." + node.getOpType();
  }

  /** What to call a node: its name, or if it has none, its output's. */
  static String name(NodeProto node) {
    return node.getName().isEmpty()
        ? "that gives " + String.join(", ", node.getOutputList())
        : node.getName();
  }

  /** A graph's nodes, with those inside its branches and loops. */
  static Stream<NodeProto> nodes(GraphProto graph) {
    return graph.getNodeList().stream()
        .flatMap(node ->
            Stream.concat(
                Stream.of(node),
                node.getAttributeList().stream().flatMap(attribute -> nodes(attribute.getG()))));
  }

  /** Every name that a node reads, including those read inside its branches and loops. */
  public static Set<String> reads(NodeProto node) {
    Set<String> names = new LinkedHashSet<>(node.getInputList());
    for (AttributeProto attribute : node.getAttributeList()) {
      attribute.getG().getNodeList().forEach(inner -> names.addAll(reads(inner)));
      attribute.getG().getOutputList().forEach(output -> names.add(output.getName()));
    }
    names.remove("");
    return names;
  }

  private static ByteBuffer raw(TensorProto tensor) {
    return tensor.getRawData().asReadOnlyByteBuffer().slice().order(ByteOrder.LITTLE_ENDIAN);
  }
}
