package dev.blindfold.core.image;

import dev.blindfold.core.Shapes;

/**
 * Bilinear or bicubic resizing whose filter widens when it shrinks, as in Pillow and torchvision,
 * on which most imported models were trained. Java's own scalers alias instead.
 */
final class Resampler {
  /** Weights are in fixed point, as fine as Pillow's, so that both round alike. */
  private static final int BITS = 22;

  private static final int HALF = 1 << (BITS - 1);

  /** One output's weights, on the inputs from {@code first}. */
  private record Filter(int first, int[] weights) {}

  /**
   * The centred {@code region} of a side is scaled to {@code length} pixels, of which {@code count}
   * are kept, starting at {@code from}.
   */
  record Axis(double region, long length, long from, int count) {}

  private Resampler() {}

  static Image resize(Image image, Axis rows, Axis columns, boolean bicubic) {
    int height = rows.count;
    int width = columns.count;
    Filter[] across = filters(image.width(), columns, bicubic);
    Filter[] down = filters(image.height(), rows, bicubic);
    byte[] narrow = new byte[Shapes.size(image.channels(), image.height(), width)];
    for (int row = 0; row < image.channels() * image.height(); row++) {
      for (int x = 0; x < width; x++) {
        narrow[row * width + x] =
            apply(across[x].weights, image.pixels(), row * image.width() + across[x].first, 1);
      }
    }
    byte[] out = new byte[Shapes.size(image.channels(), height, width)];
    for (int row = 0; row < image.channels() * height; row++) {
      Filter filter = down[row % height];
      int from = (row / height * image.height() + filter.first) * width;
      for (int x = 0; x < width; x++) {
        out[row * width + x] = apply(filter.weights, narrow, from + x, width);
      }
    }
    return new Image(image.channels(), height, width, out);
  }

  private static byte apply(int[] weights, byte[] in, int from, int stride) {
    int sum = HALF;
    for (int k = 0; k < weights.length; k++) {
      sum += weights[k] * (in[from + k * stride] & 0xff);
    }
    return (byte) Math.min(255, Math.max(0, sum >> BITS));
  }

  private static Filter[] filters(int length, Axis axis, boolean bicubic) {
    double step = axis.region / axis.length;
    double stretch = Math.max(1, step);
    double radius = bicubic ? 2 * stretch : stretch;
    Filter[] filters = new Filter[axis.count];
    for (int i = 0; i < axis.count; i++) {
      double centre = (length - axis.region) / 2 + (axis.from + i + 0.5) * step;
      int first = Math.max(0, (int) (centre - radius + 0.5));
      double[] taps = new double[Math.min(length, (int) (centre + radius + 0.5)) - first];
      double total = 0;
      for (int k = 0; k < taps.length; k++) {
        double distance = Math.abs(first + k + 0.5 - centre) / stretch;
        taps[k] = bicubic ? cubic(distance) : Math.max(0, 1 - distance);
        total += taps[k];
      }
      filters[i] = new Filter(first, new int[taps.length]);
      for (int k = 0; k < taps.length; k++) {
        filters[i].weights[k] = (int) (taps[k] / total * (1 << BITS) + Math.copySign(0.5, taps[k]));
      }
    }
    return filters;
  }

  /** Keys's cubic, with a = -0.5. */
  private static double cubic(double x) {
    return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < 2 ? (((x - 5) * x + 8) * x - 4) * -0.5 : 0;
  }
}
