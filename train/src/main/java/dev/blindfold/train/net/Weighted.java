package dev.blindfold.train.net;

import dev.blindfold.compile.onnx.GraphBuilder;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.TensorOptional;
import org.bytedeco.pytorch.global.torch;
import org.jspecify.annotations.Nullable;

/** Layers with weights. Each casts them to the type of its input, which gives mixed precision. */
public final class Weighted {
  private static final double MOMENTUM = 0.1;
  private static final double EPSILON = 1e-5;

  private Weighted() {}

  /** A convolution, padded by half its kernel. */
  public static Layer conv(int channels, int kernel, int stride, boolean hasBias) {
    return (shape, parameters) -> {
      int fanIn = shape[0] * kernel * kernel;
      int pad = kernel / 2;
      Tensor weight = parameters.random(fanIn, channels, shape[0], kernel, kernel);
      Tensor bias = hasBias ? parameters.random(fanIn, channels) : null;
      int[] out = {
        channels,
        (shape[1] + 2 * pad - kernel) / stride + 1,
        (shape[2] + 2 * pad - kernel) / stride + 1
      };
      return new Layer.Lowered(
          out,
          (long) fanIn * Shapes.size(out),
          (x, training) ->
              kernel == 3 && stride == 1 && bias == null && Winograd.pays(x, channels)
                  ? Winograd.convolve(x, weight)
                  : torch.conv2d(
                      x, like(weight, x), optional(bias, x), pair(stride), pair(pad), pair(1), 1),
          (x, onnx) ->
              onnx.node(
                  "Conv",
                  Map.of(
                      "strides",
                      new int[] {stride, stride},
                      "pads",
                      new int[] {pad, pad, pad, pad}),
                  inputs(onnx, x, weight, bias)));
    };
  }

  /** A 3×3 convolution, batch norm and ReLU. */
  public static Layer convBlock(int channels) {
    return Layers.sequence(conv(channels, 3, 1, false), batchNorm(), Layers.relu());
  }

  /** A 2×2 transposed convolution that doubles the height and the width. */
  public static Layer upConv(int channels, boolean hasBias) {
    return (shape, parameters) -> {
      Tensor weight = parameters.random(4 * channels, shape[0], channels, 2, 2);
      Tensor bias = hasBias ? parameters.random(4 * channels, channels) : null;
      int[] out = {channels, 2 * shape[1], 2 * shape[2]};
      return new Layer.Lowered(
          out,
          (long) shape[0] * Shapes.size(out),
          (x, training) ->
              torch.conv_transpose2d(
                  x, like(weight, x), optional(bias, x), pair(2), pair(0), pair(0), 1, pair(1)),
          (x, onnx) ->
              onnx.node(
                  "ConvTranspose",
                  Map.of("strides", new int[] {2, 2}),
                  inputs(onnx, x, weight, bias)));
    };
  }

  public static Layer dense(int outputs) {
    return (shape, parameters) -> {
      Tensor weight = parameters.random(shape[0], outputs, shape[0]);
      Tensor bias = parameters.random(shape[0], outputs);
      return new Layer.Lowered(
          new int[] {outputs},
          (long) outputs * shape[0],
          (x, training) -> torch.linear(x, like(weight, x), new TensorOptional(like(bias, x))),
          (x, onnx) -> onnx.node("Gemm", Map.of("transB", 1), inputs(onnx, x, weight, bias)));
    };
  }

  /** One learned factor, which starts at zero. */
  static Layer gainFromZero() {
    return (shape, parameters) -> {
      Tensor gain = parameters.filled(0, 1, true);
      return new Layer.Lowered(
          shape,
          0,
          (x, training) -> x.mul(like(gain, x)),
          (x, onnx) -> onnx.node("Mul", inputs(onnx, x, gain)));
    };
  }

  public static Layer batchNorm() {
    return (shape, parameters) -> {
      Tensor gain = parameters.filled(1, shape[0], true);
      Tensor shift = parameters.filled(0, shape[0], true);
      Tensor mean = parameters.filled(0, shape[0], false);
      Tensor variance = parameters.filled(1, shape[0], false);
      return new Layer.Lowered(
          shape,
          0,
          (x, training) ->
              torch.batch_norm(
                  x,
                  new TensorOptional(gain),
                  new TensorOptional(shift),
                  new TensorOptional(mean),
                  new TensorOptional(variance),
                  training,
                  MOMENTUM,
                  EPSILON,
                  /* cudnn_enabled= */ true),
          (x, onnx) ->
              onnx.node(
                  "BatchNormalization",
                  Map.of("epsilon", EPSILON),
                  inputs(onnx, x, gain, shift, mean, variance)));
    };
  }

  private static Tensor like(Tensor parameter, Tensor x) {
    return parameter.to(x.scalar_type());
  }

  private static TensorOptional optional(@Nullable Tensor bias, Tensor x) {
    return bias == null ? new TensorOptional() : new TensorOptional(like(bias, x));
  }

  private static long[] pair(int value) {
    return new long[] {value, value};
  }

  private static String[] inputs(GraphBuilder onnx, String x, @Nullable Tensor... parameters) {
    List<String> names = new ArrayList<>(List.of(x));
    for (Tensor parameter : parameters) {
      if (parameter != null) {
        names.add(
            onnx.constant(
                TensorData.ofFloats(Shapes.ints(parameter.shape()), Torch.floats(parameter))));
      }
    }
    return names.toArray(String[]::new);
  }
}
