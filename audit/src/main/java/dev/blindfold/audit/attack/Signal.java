package dev.blindfold.audit.attack;

import dev.blindfold.core.Shapes;
import dev.blindfold.core.image.Image;
import dev.blindfold.train.net.Torch;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.pytorch.NoGradGuard;
import org.bytedeco.pytorch.ScalarTypeOptional;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch.ScalarType;

/**
 * One array of numbers for each query.
 *
 * @param shape of one array: channels, height and width, or a length
 */
public record Signal(int[] shape, int size, IntFunction<float[]> rows) {
  private static final int SAMPLE = 2_000;

  public static Signal of(int[] shape, float[][] rows) {
    return new Signal(shape, rows.length, i -> rows[i]);
  }

  /** Images as pixels from 0 to 1. */
  public static Signal pixels(int[] shape, int size, IntFunction<Image> images) {
    return new Signal(
        shape,
        size,
        i -> {
          byte[] bytes = images.apply(i).pixels();
          float[] pixels = new float[bytes.length];
          for (int at = 0; at < bytes.length; at++) {
            pixels[at] = (bytes[at] & 0xff) / 255f;
          }
          return pixels;
        });
  }

  /** The mean of several signals, query by query. */
  public static Signal mean(List<Signal> signals) {
    return new Signal(
        signals.get(0).shape,
        signals.stream().mapToInt(Signal::size).min().orElseThrow(),
        i -> {
          float[] mean = new float[signals.get(0).length()];
          for (Signal signal : signals) {
            float[] row = signal.row(i);
            for (int at = 0; at < mean.length; at++) {
              mean[at] += row[at] / signals.size();
            }
          }
          return mean;
        });
  }

  public float[] row(int query) {
    return rows.apply(query);
  }

  /** The numbers in one array. */
  public int length() {
    return Shapes.size(shape);
  }

  public boolean isSpatial() {
    return shape.length == 3;
  }

  public Signal first(int count) {
    return new Signal(shape, Math.min(size, count), rows);
  }

  public Signal flat() {
    return new Signal(new int[] {length()}, size, rows);
  }

  public Tensor tensor(int[] queries) {
    return Torch.tensor(
        Shapes.batched(queries.length, shape),
        Arrays.stream(queries).mapToObj(rows).toArray(float[][]::new));
  }

  public Tensor tensor() {
    return tensor(IntStream.range(0, size).toArray());
  }

  /**
   * Runs {@code function} over batches of this signal, without gradients, and keeps the results.
   */
  public Signal map(UnaryOperator<Tensor> function) {
    int batch = Math.clamp((1 << 17) / length(), 1, 256);
    float[][] results = new float[size][];
    int[] newShape = shape;
    for (int from = 0; from < size; from += batch) {
      int[] queries = IntStream.range(from, Math.min(size, from + batch)).toArray();
      try (PointerScope scope = new PointerScope();
          NoGradGuard guard = new NoGradGuard()) {
        Tensor result = function.apply(tensor(queries));
        newShape = Arrays.copyOfRange(Shapes.ints(result.shape()), 1, (int) result.dim());
        float[] values = Torch.floats(result);
        int length = values.length / queries.length;
        for (int i = 0; i < queries.length; i++) {
          results[from + i] = Arrays.copyOfRange(values, i * length, (i + 1) * length);
        }
      }
    }
    return of(newShape, results);
  }

  /** The mean array. */
  public float[] average() {
    float[] mean = new float[length()];
    int count = Math.min(size, 5 * SAMPLE);
    for (int i = 0; i < count; i++) {
      float[] row = row(i);
      for (int at = 0; at < mean.length; at++) {
        mean[at] += row[at] / count;
      }
    }
    return mean;
  }

  /**
   * What brings signals like this one to mean 0 and variance 1: by channel, or by element if flat.
   */
  public UnaryOperator<Tensor> standardiser() {
    Signal sample = first(Math.clamp((1 << 23) / length(), 2, SAMPLE));
    long[] axes = isSpatial() ? new long[] {0, 2, 3} : new long[] {0};
    Tensor mean =
        Torch.scoped(() ->
            sample
                .tensor()
                .to(ScalarType.Double)
                .mean(axes, true, new ScalarTypeOptional())
                .to(ScalarType.Float));
    Tensor deviation =
        Torch.scoped(() -> {
          Tensor spread =
              sample
                  .tensor()
                  .sub(mean)
                  .to(ScalarType.Double)
                  .square()
                  .mean(axes, true, new ScalarTypeOptional())
                  .sqrt();
          // An element that hardly varies in the sample must not be blown up when it does vary.
          return spread
              .add(spread.mean().mul(Torch.scalar(0.01)))
              .clamp_min(Torch.scalar(1e-20))
              .to(ScalarType.Float);
        });
    return batch -> batch.sub(mean).div(deviation);
  }
}
