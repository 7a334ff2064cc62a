package dev.blindfold.compile.onnx;

import ai.onnx.proto.OnnxMl.ModelProto;
import dev.blindfold.core.DataType;
import dev.blindfold.core.TensorData;
import dev.blindfold.runtime.LocalBackend;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Runs graphs on made-up inputs, to learn their shapes and to see whether two agree. */
final class Probes {
  private static final double TOLERANCE = 1e-4;

  private Probes() {}

  /** Noise whose strength and mean differ with {@code number}, so that mixing up items shows. */
  static float[] input(int number, int size) {
    SplittableRandom random = new SplittableRandom(number);
    float[] values = new float[size];
    for (int i = 0; i < size; i++) {
      values[i] = (float) ((1 + 2 * number) * (random.nextDouble() - 0.3));
    }
    return values;
  }

  /** The outputs for each list of inputs. */
  static List<List<TensorData>> run(ModelProto model, List<List<TensorData>> calls) {
    try (LocalBackend backend = new LocalBackend(name -> model.toByteArray())) {
      return calls.stream().map(inputs -> backend.run("the model", inputs)).toList();
    }
  }

  /** Whether {@code whole} is {@code parts} joined along the first axis, within rounding. */
  static boolean joins(TensorData whole, List<TensorData> parts) {
    TensorData joined = join(parts);
    if (whole.type() != DataType.FP32 || !Arrays.equals(whole.shape(), joined.shape())) {
      return false;
    }
    float[] a = whole.floats();
    float[] b = joined.floats();
    double largest = IntStream.range(0, b.length).mapToDouble(i -> Math.abs(b[i])).max().orElse(0);
    return IntStream.range(0, a.length).allMatch(i -> Math.abs(a[i] - b[i]) <= TOLERANCE * largest);
  }

  static TensorData join(List<TensorData> parts) {
    int[] shape = parts.get(0).shape();
    shape[0] *= parts.size();
    return TensorData.ofFloats(
        shape, parts.stream().map(TensorData::floats).toArray(float[][]::new));
  }
}
