package dev.blindfold.compile.onnx;

import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import dev.blindfold.core.Shapes;
import java.util.Arrays;
import java.util.Optional;

/** The numbers that a quantised tensor can stand for: {@code (integer - zero) × scale}. */
record Grid(float scale, int zero, int lowest, int highest) {
  private static final int UINT4 = 21;
  private static final int INT4 = 22;

  /** That of a QuantizeLinear or DequantizeLinear, if it is one constant grid of integers. */
  static Optional<Grid> of(NodeProto node, Rewrite graph) {
    TensorProto scale = graph.constant(node.getInput(1));
    if (scale == null || !Protos.isFloat(scale) || Shapes.size(Protos.shapeOf(scale)) != 1) {
      return Optional.empty();
    }
    float step = Protos.floats(scale)[0];
    if (Rewrite.input(node, 2).isEmpty()) {
      return of(
          step, 0, Protos.intAttribute(node, "output_dtype", TensorProto.DataType.UINT8_VALUE));
    }
    return Optional.ofNullable(graph.constant(node.getInput(2)))
        .filter(zero -> Shapes.size(Protos.shapeOf(zero)) == 1)
        .flatMap(zero -> of(step, lowBits(zero), zero.getDataType()));
  }

  private static Optional<Grid> of(float scale, int zero, int type) {
    Grid grid =
        switch (type) {
          case UINT4 -> new Grid(scale, zero & 0xf, 0, 0xf);
          case INT4 -> new Grid(scale, zero << 28 >> 28, -8, 7);
          case TensorProto.DataType.UINT8_VALUE -> new Grid(scale, zero & 0xff, 0, 0xff);
          case TensorProto.DataType.INT8_VALUE -> new Grid(scale, (byte) zero, -128, 127);
          case TensorProto.DataType.UINT16_VALUE -> new Grid(scale, zero & 0xffff, 0, 0xffff);
          case TensorProto.DataType.INT16_VALUE -> new Grid(scale, (short) zero, -32768, 32767);
          default -> null;
        };
    return Optional.ofNullable(grid).filter(_ -> scale > 0 && Float.isFinite(scale));
  }

  private static int lowBits(TensorProto scalar) {
    byte[] raw = Arrays.copyOf(scalar.getRawData().toByteArray(), 2);
    return scalar.getInt32DataCount() > 0
        ? scalar.getInt32Data(0)
        : (raw[0] & 0xff) | (raw[1] << 8);
  }

  double floor() {
    return (double) (lowest - zero) * scale;
  }

  double ceiling() {
    return (double) (highest - zero) * scale;
  }

  boolean readsLike(Grid other) {
    return scale == other.scale && zero == other.zero;
  }
}
