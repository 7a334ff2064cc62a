package dev.blindfold.audit.truth;

import dev.blindfold.core.Shapes;
import dev.blindfold.core.image.Image;
import java.util.stream.IntStream;

/** Arrays of numbers as images to look at. */
public final class Pictures {
  private Pictures() {}

  /** From pixels of 0 to 1. */
  static Image of(float[] pixels, int[] shape) {
    return draw(pixels, shape[0] == 1 && shape[1] == 1 ? square(pixels.length) : shape, 0, 1);
  }

  /** Any signal, from its least value in black to its greatest in white. */
  static Image stretched(float[] values, int[] shape) {
    int[] shown =
        shape.length == 3 && shape[1] > 1
            ? new int[] {shape[0] == 3 ? 3 : 1, shape[1], shape[2]}
            : square(values.length);
    var range =
        IntStream.range(0, Shapes.size(shown))
            .limit(values.length)
            .mapToDouble(i -> values[i])
            .summaryStatistics();
    return draw(values, shown, range.getMin(), range.getMax());
  }

  /** A list of numbers is folded into lines, of which the last may end in black. */
  private static int[] square(int length) {
    int side = (int) Math.ceil(Math.sqrt(length));
    return new int[] {1, Math.ceilDiv(length, side), side};
  }

  /** From the value that stands for black to that which stands for white. */
  public static Image draw(float[] values, int[] shape, double black, double white) {
    byte[] pixels = new byte[Shapes.size(shape)];
    for (int i = 0; i < Math.min(pixels.length, values.length); i++) {
      pixels[i] =
          (byte) Math.round(255 * (values[i] - black) / Math.max(Double.MIN_NORMAL, white - black));
    }
    return new Image(shape[0], shape[1], shape[2], pixels);
  }
}
