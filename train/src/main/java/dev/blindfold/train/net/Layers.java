package dev.blindfold.train.net;

import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.bytedeco.pytorch.ScalarTypeOptional;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch;

/** Layers without weights, and ways to combine layers. {@link Weighted} has the others. */
public final class Layers {
  private Layers() {}

  public static Layer sequence(Layer... layers) {
    return sequence(List.of(layers));
  }

  public static Layer sequence(List<Layer> layers) {
    return (shape, parameters) -> {
      List<Layer.Lowered> steps = new ArrayList<>();
      int[] current = shape;
      for (Layer layer : layers) {
        steps.add(layer.lower(current, parameters));
        current = steps.get(steps.size() - 1).shape();
      }
      return new Layer.Lowered(
          current,
          steps.stream().mapToLong(Layer.Lowered::multiplyAdds).sum(),
          (x, training) -> {
            Tensor value = x;
            for (Layer.Lowered step : steps) {
              value = step.forward().apply(value, training);
            }
            return value;
          },
          (x, onnx) -> {
            String value = x;
            for (Layer.Lowered step : steps) {
              value = step.export().apply(value, onnx);
            }
            return value;
          });
    };
  }

  /** {@code body(x) + shortcut(x)}. */
  public static Layer residual(Layer body, Layer shortcut) {
    return (shape, parameters) -> {
      Layer.Lowered main = body.lower(shape, parameters);
      Layer.Lowered side = shortcut.lower(shape, parameters);
      return new Layer.Lowered(
          main.shape(),
          main.multiplyAdds() + side.multiplyAdds(),
          (x, training) -> main.forward().apply(x, training).add(side.forward().apply(x, training)),
          (x, onnx) ->
              onnx.node("Add", main.export().apply(x, onnx), side.export().apply(x, onnx)));
    };
  }

  /** A U-Net's skip: the channels of {@code body(x)}, then those of {@code x}. */
  public static Layer skip(Layer body) {
    return (shape, parameters) -> {
      Layer.Lowered inner = sequence(body, padTo(shape[1], shape[2])).lower(shape, parameters);
      return new Layer.Lowered(
          new int[] {inner.shape()[0] + shape[0], shape[1], shape[2]},
          inner.multiplyAdds(),
          (x, training) -> Torch.cat(1, inner.forward().apply(x, training), x),
          (x, onnx) -> onnx.node("Concat", Map.of("axis", 1), inner.export().apply(x, onnx), x));
    };
  }

  /** Adds zeros below and to the right, or cuts there, where halving met an odd side. */
  public static Layer padTo(int height, int width) {
    return (shape, parameters) -> {
      int rows = height - shape[1];
      int columns = width - shape[2];
      return rows == 0 && columns == 0
          ? sequence().lower(shape, parameters)
          : new Layer.Lowered(
              new int[] {shape[0], height, width},
              0,
              (x, training) -> torch.constant_pad_nd(x, 0, columns, 0, rows),
              (x, onnx) -> onnx.node("Pad", x, onnx.longs(0, 0, 0, 0, 0, 0, rows, columns)));
    };
  }

  /** Works in place, so it must follow a layer that makes a new tensor. */
  public static Layer relu() {
    return elementwise((x, training) -> x.relu_(), (x, onnx) -> onnx.node("Relu", x));
  }

  public static Layer leakyRelu(double slope) {
    return elementwise(
        (x, training) -> torch.leaky_relu(x, Torch.scalar(slope)),
        (x, onnx) -> onnx.node("LeakyRelu", Map.of("alpha", slope), x));
  }

  public static Layer channelSoftmax() {
    return elementwise(
        (x, training) -> x.softmax(1), (x, onnx) -> onnx.node("Softmax", Map.of("axis", 1), x));
  }

  /** Scales each input's values so that their mean square is 1. */
  public static Layer unitPower() {
    double epsilon = 1e-6;
    return (shape, parameters) -> {
      int[] axes = IntStream.rangeClosed(1, shape.length).toArray();
      return new Layer.Lowered(
          shape,
          2L * Shapes.size(shape),
          (x, training) ->
              x.div(
                  x.square()
                      .mean(Shapes.longs(axes), true, new ScalarTypeOptional())
                      .add(Torch.scalar(epsilon))
                      .sqrt()),
          (x, onnx) ->
              onnx.node(
                  "Div",
                  x,
                  onnx.node(
                      "Sqrt",
                      onnx.node(
                          "Add",
                          onnx.node("ReduceMean", Map.of("axes", axes), onnx.node("Mul", x, x)),
                          onnx.constant(
                              TensorData.ofFloats(new int[0], new float[] {(float) epsilon}))))));
    };
  }

  public static Layer dropout(double share) {
    return elementwise((x, training) -> torch.dropout(x, share, training), (x, onnx) -> x);
  }

  /** Halves the height and the width; a side of 1 stays. */
  public static Layer maxPool() {
    return (shape, parameters) -> {
      int[] window = {Math.min(2, shape[1]), Math.min(2, shape[2])};
      return new Layer.Lowered(
          new int[] {shape[0], shape[1] / window[0], shape[2] / window[1]},
          0,
          (x, training) -> torch.max_pool2d(x, Shapes.longs(window)),
          (x, onnx) -> onnx.node("MaxPool", Map.of("kernel_shape", window, "strides", window), x));
    };
  }

  /** Each channel's mean, as a vector. */
  public static Layer globalAveragePool() {
    return (shape, parameters) ->
        new Layer.Lowered(
            new int[] {shape[0]},
            0,
            (x, training) -> x.mean(2, 3),
            (x, onnx) -> onnx.node("Flatten", onnx.node("GlobalAveragePool", x)));
  }

  public static Layer flatten() {
    return (shape, parameters) -> reshape(Shapes.size(shape)).lower(shape, parameters);
  }

  public static Layer reshape(int... newShape) {
    int[] batched = Shapes.batched(-1, newShape);
    return (shape, parameters) ->
        new Layer.Lowered(
            newShape,
            0,
            (x, training) -> x.reshape(Shapes.longs(batched)),
            (x, onnx) -> onnx.reshape(x, batched));
  }

  private static Layer elementwise(Layer.Forward forward, Layer.Export export) {
    return (shape, parameters) -> new Layer.Lowered(shape, 0, forward, export);
  }
}
