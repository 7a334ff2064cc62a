package dev.blindfold.compile.linear;

import ai.onnx.proto.OnnxMl.NodeProto;
import dev.blindfold.compile.onnx.GraphBuilder;
import dev.blindfold.compile.onnx.Protos;
import dev.blindfold.core.DataType;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.layer.Window;
import dev.blindfold.runtime.LocalBackend;
import java.util.Map;
import java.util.stream.IntStream;

/** Reads the sliding window of a Conv or MaxPool node. */
public final class Windows {
  private Windows() {}

  /** For a node over one or two spatial axes, given its traced shapes. */
  public static Window of(NodeProto node, int[] kernel, int[] input, int[] output) {
    Window.Axis columns = axis(node, kernel, input, output, kernel.length - 1);
    return new Window(
        kernel.length == 1 ? Window.Axis.POINT : axis(node, kernel, input, output, 0), columns);
  }

  private static Window.Axis axis(
      NodeProto node, int[] kernel, int[] input, int[] output, int axis) {
    int stride = Protos.intsAttribute(node, "strides", 1, 1)[axis];
    int dilation = Protos.intsAttribute(node, "dilations", 1, 1)[axis];
    int size = input[axis + 2];
    String mode =
        Protos.attribute(node, "auto_pad").map(one -> one.getS().toStringUtf8()).orElse("");
    int pad =
        switch (mode) {
          case "SAME_UPPER", "SAME_LOWER" ->
              samePad(node.getOpType(), mode, size, kernel[axis], stride, dilation);
          case "VALID" -> 0;
          default -> Protos.intsAttribute(node, "pads", 0, 0)[axis];
        };
    return new Window.Axis(size, output[axis + 2], kernel[axis], stride, dilation, pad);
  }

  /**
   * Asks ONNX Runtime, which runs the original and the layers on the device. Where a stride is
   * longer than the kernel it skips the first inputs, by one rule for Conv and another for pools,
   * and it pads a dilated pool as if it were not. So the node runs on 0, 1, 2 and so on, and its
   * first output is the position of the kernel's last tap.
   */
  private static int samePad(
      String operator, String mode, int size, int kernel, int stride, int dilation) {
    int reach = (kernel - 1) * dilation;
    // Whole strides change no padding, and bring the last tap inside the input.
    float[] positions = new float[size + Math.ceilDiv(reach, stride) * stride];
    IntStream.range(0, positions.length).forEach(i -> positions[i] = i);
    int[] shape = {1, 1, 1, positions.length};
    GraphBuilder onnx = new GraphBuilder();
    String input = onnx.input("positions", DataType.FP32, shape);
    Map<String, Object> attributes =
        Map.of(
            "auto_pad", mode,
            "kernel_shape", new int[] {1, kernel},
            "strides", new int[] {1, stride},
            "dilations", new int[] {1, dilation});
    float[] lastTap = new float[kernel];
    lastTap[kernel - 1] = 1;
    String output =
        operator.equals("Conv")
            ? onnx.node(
                operator,
                attributes,
                input,
                onnx.constant(TensorData.ofFloats(new int[] {1, 1, 1, kernel}, lastTap)))
            : onnx.node("MaxPool", attributes, input);
    byte[] model = onnx.build(onnx.reshape(output, -1), DataType.FP32, -1).toByteArray();
    try (LocalBackend runtime = new LocalBackend(_ -> model, 1)) {
      return reach - (int) runtime.run(operator, TensorData.ofFloats(shape, positions)).floats()[0];
    }
  }
}
