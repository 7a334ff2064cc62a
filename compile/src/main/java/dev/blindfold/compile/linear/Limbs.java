package dev.blindfold.compile.linear;

import ai.onnx.proto.OnnxMl.TensorProto;
import dev.blindfold.compile.onnx.GraphBuilder;
import dev.blindfold.core.DataType;
import dev.blindfold.core.TensorData;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Cuts 32-bit words into the short numbers that fast kernels multiply exactly, and joins their
 * products.
 */
final class Limbs {
  private static final double WHOLE_FLOATS = 1 << 24;
  private static final int PROBE_SIDE = 16;
  static final int PROBE_PRODUCT = PROBE_SIDE * 255 * 127;

  private final GraphBuilder onnx;
  private final String shifts;
  private final UnaryOperator<String> narrow;
  private final String places;
  private final String rows;

  /**
   * Bytes, for integer kernels. An x86 processor without VNNI saturates when it adds two products
   * of a full byte and a signed weight, and cannot with seven bits. So the graph tries the worst
   * case first, and cuts four limbs of eight bits if that is exact, or else five of seven. A
   * runtime works that out once, as it loads.
   */
  static Limbs bytes(GraphBuilder onnx) {
    String worst =
        onnx.node(
            "MatMulInteger", square(onnx, DataType.UINT8, 255), square(onnx, DataType.INT8, 127));
    String exact =
        onnx.node(
            "Equal",
            onnx.node("ReduceMin", Map.of("keepdims", 0), worst),
            word(onnx, PROBE_PRODUCT));
    return new Limbs(
        onnx,
        onnx.node("Where", exact, word(onnx, 8), word(onnx, 7)),
        shifted ->
            onnx.unless(
                exact,
                "BitwiseAnd",
                cast(onnx, shifted, TensorProto.DataType.UINT8),
                cast(onnx, word(onnx, 127), TensorProto.DataType.UINT8)));
  }

  /**
   * Floats, short enough that weights whose sizes add up to {@code heaviest} keep every sum whole.
   */
  static Limbs floats(GraphBuilder onnx, long heaviest) {
    int bits = Math.clamp(Math.getExponent(WHOLE_FLOATS / heaviest), 1, 16);
    return new Limbs(
        onnx,
        word(onnx, bits),
        shifted ->
            cast(
                onnx,
                onnx.node(
                    "BitwiseAnd",
                    cast(onnx, shifted, TensorProto.DataType.INT32),
                    word(onnx, (1 << bits) - 1)),
                TensorProto.DataType.FLOAT));
  }

  private Limbs(GraphBuilder onnx, String bits, UnaryOperator<String> narrow) {
    this.onnx = onnx;
    this.narrow = narrow;
    this.shifts =
        cast(
            onnx,
            onnx.node("Range", word(onnx, 0), word(onnx, Integer.SIZE), bits),
            TensorProto.DataType.UINT32);
    String powers =
        onnx.node(
            "BitShift",
            Map.of("direction", "LEFT"),
            cast(onnx, word(onnx, 1), TensorProto.DataType.UINT32),
            shifts);
    this.places = onnx.reshape(cast(onnx, powers, TensorProto.DataType.INT32), 1, -1);
    this.rows = onnx.node("Concat", Map.of("axis", 0), onnx.node("Shape", shifts), onnx.longs(-1));
  }

  /** Every word's lowest limb, then every word's next one and so on, as the rows of a matrix. */
  String cut(String words) {
    String shifted =
        onnx.node(
            "BitShift",
            Map.of("direction", "RIGHT"),
            cast(onnx, onnx.reshape(words, 1, -1), TensorProto.DataType.UINT32),
            onnx.reshape(shifts, -1, 1));
    return narrow.apply(shifted);
  }

  /** Undoes {@link #cut} with MatMul, which wraps; ReduceSum saturates in later runtimes. */
  String join(String products) {
    return onnx.node("MatMul", places, onnx.node("Reshape", products, rows));
  }

  private static String square(GraphBuilder onnx, DataType type, int value) {
    byte[] values = new byte[PROBE_SIDE * PROBE_SIDE];
    Arrays.fill(values, (byte) value);
    return onnx.constant(
        new TensorData(type, new int[] {PROBE_SIDE, PROBE_SIDE}, ByteBuffer.wrap(values)));
  }

  private static String word(GraphBuilder onnx, int value) {
    return onnx.constant(TensorData.ofInts(new int[0], new int[] {value}));
  }

  static String cast(GraphBuilder onnx, String value, TensorProto.DataType type) {
    return onnx.node("Cast", Map.of("to", type.getNumber()), value);
  }
}
