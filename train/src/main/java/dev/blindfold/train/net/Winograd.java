package dev.blindfold.train.net;

import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch;

/**
 * A padded 3×3 convolution by Winograd's F(4×4, 3×3), as in Lavin and Gray's "Fast Algorithms for
 * Convolutional Neural Networks": 36 products for each tile of 16 outputs, in place of 144. Every
 * step is a matrix product, so libtorch derives the gradients, which save as much.
 */
final class Winograd {
  private static final int TILE = 4;
  private static final int POINTS = 6;

  /** Bᵀ, G and Aᵀ, for the points 0, 1, -1, 2, -2 and infinity. */
  private static final double[][] INPUT = {
    {4, 0, -5, 0, 1, 0},
    {0, -4, -4, 1, 1, 0},
    {0, 4, -4, -1, 1, 0},
    {0, -2, -1, 2, 1, 0},
    {0, 2, -1, -2, 1, 0},
    {0, 4, 0, -5, 0, 1}
  };

  private static final double[][] KERNEL = {
    {1 / 4.0, 0, 0},
    {-1 / 6.0, -1 / 6.0, -1 / 6.0},
    {-1 / 6.0, 1 / 6.0, -1 / 6.0},
    {1 / 24.0, 1 / 12.0, 1 / 6.0},
    {1 / 24.0, -1 / 12.0, 1 / 6.0},
    {0, 0, 1}
  };

  private static final double[][] OUTPUT = {
    {1, 1, 1, 1, 1, 0}, {0, 1, -1, 2, -2, 0}, {0, 1, 1, 4, 4, 0}, {0, 1, -1, 8, -8, 1}
  };

  private Winograd() {}

  /**
   * Whether it is faster than libtorch's own. The transforms cost more than they save for narrow
   * layers or few pixels, and bfloat16 is too coarse for them.
   */
  static boolean pays(Tensor x, int outputs) {
    return Math.min(x.size(1), outputs) >= 256
        && x.size(2) % TILE == 0
        && x.size(3) % TILE == 0
        && x.size(0) * x.size(2) * x.size(3) >= 1024
        && x.requires_grad()
        && x.is_cpu()
        && x.scalar_type().intern() == torch.ScalarType.Float;
  }

  /** Channels last, in and out. The height and the width must be multiples of four. */
  static Tensor convolve(Tensor x, Tensor weight) {
    TorchThreads.shareProducts();
    long batch = x.size(0);
    long inputs = x.size(1);
    int height = (int) x.size(2);
    int width = (int) x.size(3);
    long outputs = weight.size(0);
    int down = height / TILE;
    int across = width / TILE;

    Tensor rows = spread(height).mm(x.permute(2, 3, 0, 1).reshape(height, -1));
    Tensor tiles =
        each(spread(width), rows.view(-1, width, batch * inputs))
            .view(POINTS, down, POINTS, -1)
            .transpose(1, 2)
            .reshape(POINTS * POINTS, -1, inputs);
    Tensor kernels =
        torch
            .kron(matrix(KERNEL), matrix(KERNEL))
            .mm(weight.permute(2, 3, 1, 0).reshape(9, -1))
            .view(-1, inputs, outputs);
    Tensor products = tiles.bmm(kernels);
    return torch
        .kron(matrix(OUTPUT), matrix(OUTPUT))
        .mm(products.view(POINTS * POINTS, -1))
        .view(TILE, TILE, down, across, batch, outputs)
        .permute(4, 2, 0, 3, 1, 5)
        .reshape(batch, height, width, outputs)
        .permute(0, 3, 1, 2);
  }

  private static Tensor each(Tensor matrix, Tensor stack) {
    return matrix.expand(stack.size(0), -1, -1).bmm(stack);
  }

  /** From a line of values, padding included, to each point of each of its tiles. */
  private static Tensor spread(int length) {
    int tiles = length / TILE;
    double[][] rows = new double[POINTS * tiles][length];
    for (int point = 0; point < POINTS; point++) {
      for (int tile = 0; tile < tiles; tile++) {
        int first = TILE * tile - 1;
        for (int at = Math.max(0, first); at < Math.min(length, first + POINTS); at++) {
          rows[point * tiles + tile][at] = INPUT[point][at - first];
        }
      }
    }
    return matrix(rows);
  }

  private static Tensor matrix(double[][] rows) {
    float[][] floats = new float[rows.length][rows[0].length];
    for (int row = 0; row < rows.length; row++) {
      for (int column = 0; column < rows[row].length; column++) {
        floats[row][column] = (float) rows[row][column];
      }
    }
    return Torch.tensor(new int[] {rows.length, rows[0].length}, floats);
  }
}
