package dev.blindfold.audit.cluster;

import dev.blindfold.train.net.Torch;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch;

/** Rows of coordinates, and their neighbours. */
public final class Points {
  private Points() {}

  /**
   * The rows' leading components, scaled so that the mean squared distance from their centre is 1.
   */
  public static double[][] principalComponents(Tensor rows, int most) {

    Tensor x = rows.sub(rows.mean(0));
    x = x.div(x.abs().max().clamp_min(Torch.scalar(1e-30)));
    boolean wide = x.size(0) < x.size(1);
    var eigen = torch.linalg_eigh(wide ? x.matmul(x.t()) : x.t().matmul(x));
    long kept = Math.min(most, eigen.get0().size(0));
    Tensor vectors = eigen.get1().narrow(1, -kept, kept);
    Tensor scores =
        wide
            ? vectors.mul(eigen.get0().narrow(0, -kept, kept).clamp_min(Torch.scalar(0)).sqrt())
            : x.matmul(vectors);
    return rows(
        scores.flip(1).div(scores.square().sum(1).mean().sqrt().clamp_min(Torch.scalar(1e-30))));
  }

  static double[][] rows(Tensor matrix) {
    float[] values = Torch.floats(matrix);
    int columns = (int) matrix.size(1);
    double[][] rows = new double[(int) matrix.size(0)][columns];
    for (int i = 0; i < values.length; i++) {
      rows[i / columns][i % columns] = values[i];
    }
    return rows;
  }

  static Tensor tensor(double[][] rows) {
    return Torch.placed(
        Tensor.create(
            Arrays.stream(rows).flatMapToDouble(Arrays::stream).toArray(),
            new long[] {rows.length, rows[0].length}));
  }

  static double squaredDistance(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += (a[i] - b[i]) * (a[i] - b[i]);
    }
    return sum;
  }

  /** Each point's nearest others, nearest first. */
  static int[][] neighbours(double[][] points, int count) {
    return IntStream.range(0, points.length)
        .parallel()
        .mapToObj(i -> {
          // A distance's bits sort as it does, and the index rides in the low half.
          long[] keys =
              IntStream.range(0, points.length)
                  .filter(j -> j != i)
                  .mapToLong(j ->
                      (long) Float.floatToIntBits((float) squaredDistance(points[i], points[j]))
                              << 32
                          | j)
                  .sorted()
                  .limit(count)
                  .toArray();
          return Arrays.stream(keys).mapToInt(key -> (int) key).toArray();
        })
        .toArray(int[][]::new);
  }
}
