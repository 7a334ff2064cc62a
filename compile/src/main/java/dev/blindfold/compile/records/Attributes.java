package dev.blindfold.compile.records;

import ai.onnx.proto.OnnxMl.AttributeProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import com.google.protobuf.ByteString;
import dev.blindfold.compile.onnx.OnnxFile;
import dev.blindfold.core.BadInputException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** A node's attributes, as {@code ai.onnx.ml} has them. One that is absent is an empty list. */
record Attributes(NodeProto node) {
  static final String DOMAIN = "ai.onnx.ml";

  /** A list of floats or integers, or the tensor of doubles that may stand for it. */
  double[] numbers(String name) {
    return values(name).stream()
        .mapToDouble(value -> value instanceof Double number ? number : Double.NaN)
        .toArray();
  }

  int[] ints(String name) {
    return Arrays.stream(numbers(name)).mapToInt(number -> (int) number).toArray();
  }

  List<String> words(String name) {
    return values(name).stream().map(Attributes::word).toList();
  }

  String word(String name, String absent) {
    return words(name).stream().findFirst().orElse(absent);
  }

  /** The doubles or strings in whichever attribute's name starts so, such as {@code cats}. */
  List<Object> values(String prefix) {
    return node.getAttributeList().stream()
        .filter(one -> one.getName().equals(prefix) || one.getName().startsWith(prefix + "_"))
        .map(Attributes::values)
        .filter(values -> !values.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private static List<Object> values(AttributeProto attribute) {
    return switch (attribute.getType()) {
      case FLOAT -> doubles(List.of(attribute.getF()));
      case INT -> doubles(List.of(attribute.getI()));
      case STRING -> List.of(attribute.getS().toStringUtf8());
      case FLOATS -> doubles(attribute.getFloatsList());
      case INTS -> doubles(attribute.getIntsList());
      case STRINGS -> strings(attribute.getStringsList());
      case TENSOR -> values(attribute.getT());
      default -> List.of();
    };
  }

  /** A constant's doubles or strings; none if it is of a type that such models do not use. */
  static List<Object> values(TensorProto tensor) {
    ByteBuffer raw = tensor.getRawData().asReadOnlyByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    return switch (tensor.getDataType()) {
      case TensorProto.DataType.STRING_VALUE -> strings(tensor.getStringDataList());
      case TensorProto.DataType.FLOAT_VALUE ->
          elements(tensor.getFloatDataList(), raw, Float.BYTES, raw::getFloat);
      case TensorProto.DataType.DOUBLE_VALUE ->
          elements(tensor.getDoubleDataList(), raw, Double.BYTES, raw::getDouble);
      case TensorProto.DataType.INT32_VALUE ->
          elements(tensor.getInt32DataList(), raw, Integer.BYTES, raw::getInt);
      case TensorProto.DataType.INT64_VALUE ->
          elements(tensor.getInt64DataList(), raw, Long.BYTES, raw::getLong);
      default -> List.of();
    };
  }

  private static List<Object> elements(
      List<? extends Number> listed, ByteBuffer raw, int bytes, Supplier<Number> next) {
    return doubles(
        listed.isEmpty() ? Stream.generate(next).limit(raw.remaining() / bytes).toList() : listed);
  }

  private static List<Object> doubles(List<? extends Number> numbers) {
    return numbers.stream().<Object>map(Number::doubleValue).toList();
  }

  private static List<Object> strings(List<ByteString> strings) {
    return strings.stream().<Object>map(ByteString::toStringUtf8).toList();
  }

  /** A string, or a number as a table's cell would have it. */
  static String word(Object value) {
    return value instanceof Double number && number == number.longValue()
        ? Long.toString(number.longValue())
        : value instanceof Double number ? Float.toString(number.floatValue()) : value.toString();
  }

  static AttributeProto floats(String name, DoubleStream values) {
    return AttributeProto.newBuilder()
        .setName(name)
        .setType(AttributeProto.AttributeType.FLOATS)
        .addAllFloats(values.mapToObj(value -> (float) value).toList())
        .build();
  }

  static AttributeProto strings(String name, Stream<String> values) {
    return AttributeProto.newBuilder()
        .setName(name)
        .setType(AttributeProto.AttributeType.STRINGS)
        .addAllStrings(values.map(ByteString::copyFromUtf8).toList())
        .build();
  }

  BadInputException refusal(String fault) {
    return OnnxFile.refusal("its " + node.getOpType() + " " + fault);
  }
}
