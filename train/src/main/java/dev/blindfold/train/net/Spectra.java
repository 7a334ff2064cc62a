package dev.blindfold.train.net;

import dev.blindfold.compile.onnx.GraphBuilder;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import java.util.Arrays;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.bytedeco.pytorch.ScalarTypeOptional;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch;

/** Layers that work on an image's Fourier transform. */
public final class Spectra {
  /** Of the power at a frequency, where an image of unit variance has 1. */
  private static final float EPSILON = 1e-6f;

  private Spectra() {}

  /**
   * Gives every image the same power at each frequency, falling as a photograph's does. It keeps
   * the phases, and each channel's share of the power.
   */
  public static Layer levelled() {
    return (shape, parameters) -> {
      int height = shape[1];
      int width = shape[2];
      float[] sizes = sizes(height, width);
      return new Layer.Lowered(
          shape,
          6L * Shapes.size(shape) * (height + width),
          (x, _) -> level(x.to(parameters.type()).contiguous(), sizes),
          (x, onnx) -> level(x, TensorData.ofFloats(new int[] {height, width}, sizes), onnx));
    };
  }

  /** The magnitude that each frequency gets, such that the result has a mean square of 1. */
  private static float[] sizes(int height, int width) {
    double[] falling =
        IntStream.range(0, height * width)
            .mapToDouble(i ->
                1
                    / (1
                        + Math.hypot(
                            Math.min(i / width, height - i / width),
                            Math.min(i % width, width - i % width))))
            .toArray();
    double scale =
        falling.length / Math.sqrt(Arrays.stream(falling).map(size -> size * size).sum());
    float[] sizes = new float[falling.length];
    IntStream.range(0, sizes.length).forEach(i -> sizes[i] = (float) (scale * falling[i]));
    return sizes;
  }

  private static Tensor level(Tensor x, float[] sizes) {
    Tensor spectrum = torch.fft_rfft2(x);
    Tensor power =
        torch
            .real(spectrum)
            .square()
            .add(torch.imag(spectrum).square())
            .mean(new long[] {1}, true, new ScalarTypeOptional());
    Tensor wanted =
        Torch.tensor(new int[] {(int) x.size(2), (int) x.size(3)}, sizes)
            .narrow(1, 0, spectrum.size(3));
    return Torch.inverseSpectrum(
        spectrum.mul(power.add(Torch.scalar(EPSILON * sizes.length)).rsqrt().mul(wanted)), x);
  }

  /** With products of matrices, which every host runs, and for sides of any length. */
  private static String level(String x, TensorData sizes, GraphBuilder onnx) {
    int count = sizes.size();
    String rowCos = onnx.constant(waves(sizes.shape()[0], Math::cos));
    String rowSin = onnx.constant(waves(sizes.shape()[0], Math::sin));
    String columnCos = onnx.constant(waves(sizes.shape()[1], Math::cos));
    String columnSin = onnx.constant(waves(sizes.shape()[1], Math::sin));
    String even = onnx.node("MatMul", x, columnCos);
    String odd = onnx.node("MatMul", x, columnSin);
    String real =
        onnx.node("Sub", onnx.node("MatMul", rowCos, even), onnx.node("MatMul", rowSin, odd));
    String imaginary =
        onnx.node("Add", onnx.node("MatMul", rowSin, even), onnx.node("MatMul", rowCos, odd));
    String power =
        onnx.node(
            "ReduceMean",
            Map.of("axes", new int[] {1}),
            onnx.node("Add", onnx.node("Mul", real, real), onnx.node("Mul", imaginary, imaginary)));
    // The inverse transform's division is done here too.
    String gain =
        onnx.node(
            "Div",
            onnx.node("Div", onnx.constant(sizes), scalar(count, onnx)),
            onnx.node("Sqrt", onnx.node("Add", power, scalar(EPSILON * count, onnx))));
    real = onnx.node("Mul", real, gain);
    imaginary = onnx.node("Mul", imaginary, gain);
    even =
        onnx.node(
            "Add", onnx.node("MatMul", real, columnCos), onnx.node("MatMul", imaginary, columnSin));
    odd =
        onnx.node(
            "Sub", onnx.node("MatMul", imaginary, columnCos), onnx.node("MatMul", real, columnSin));
    return onnx.node("Add", onnx.node("MatMul", rowCos, even), onnx.node("MatMul", rowSin, odd));
  }

  private static String scalar(float value, GraphBuilder onnx) {
    return onnx.constant(TensorData.ofFloats(new int[0], new float[] {value}));
  }

  private static TensorData waves(int side, DoubleUnaryOperator wave) {
    float[] values = new float[side * side];
    for (int row = 0; row < side; row++) {
      for (int column = 0; column < side; column++) {
        values[row * side + column] = (float) wave.applyAsDouble(2 * Math.PI * row * column / side);
      }
    }
    return TensorData.ofFloats(new int[] {side, side}, values);
  }
}
