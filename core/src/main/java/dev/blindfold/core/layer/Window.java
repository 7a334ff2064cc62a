package dev.blindfold.core.layer;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Shapes;
import java.util.stream.IntStream;

/** How a kernel slides over a plane, for convolution and for pooling. */
public record Window(Axis rows, Axis columns) {
  /** A 1×1 kernel on a 1×1 plane, which makes a convolution a dense layer. */
  public static final Window POINT = new Window(Axis.POINT, Axis.POINT);

  /**
   * One direction.
   *
   * @param pad the padding in front; {@code outputs} implies that behind. If it is negative, the
   *     first inputs are skipped
   */
  public record Axis(int inputs, int outputs, int kernel, int stride, int dilation, int pad) {
    public static final Axis POINT = new Axis(1, 1, 1, 1, 1, 0);

    public static final int MAX_SIZE = 1 << 20;

    public Axis {
      BadInputException.requireSound(
          IntStream.of(inputs, outputs, kernel, stride, dilation)
                  .allMatch(size -> size > 0 && size <= MAX_SIZE)
              && pad > -inputs
              && pad <= MAX_SIZE,
          "a window has an impossible size");
    }

    /** The input position under a tap of the kernel, or -1 in the padding. */
    public int source(int output, int tap) {
      int position = output * stride + tap * dilation - pad;
      return position >= 0 && position < inputs ? position : -1;
    }

    public int padAhead() {
      return Math.max(0, pad);
    }

    public int padBehind() {
      return Math.max(0, (outputs - 1) * stride + (kernel - 1) * dilation + 1 - inputs - pad);
    }
  }

  public int inputs() {
    return Shapes.size(rows.inputs, columns.inputs);
  }

  public int outputs() {
    return Shapes.size(rows.outputs, columns.outputs);
  }

  public int taps() {
    return Shapes.size(rows.kernel, columns.kernel);
  }

  /** For each output position and then each tap, the input position, or -1 in the padding. */
  public int[] sources() {
    // No loop condition may call Shapes.size: with that inlined, JDK 25.0.3's C2 compiler can emit
    // code that returns the array unfilled.
    int[] sources = new int[Shapes.size(outputs(), taps())];
    int index = 0;
    for (int outputRow = 0; outputRow < rows.outputs; outputRow++) {
      for (int outputColumn = 0; outputColumn < columns.outputs; outputColumn++) {
        for (int tapRow = 0; tapRow < rows.kernel; tapRow++) {
          int row = rows.source(outputRow, tapRow);
          for (int tapColumn = 0; tapColumn < columns.kernel; tapColumn++) {
            int column = columns.source(outputColumn, tapColumn);
            sources[index++] = row < 0 || column < 0 ? -1 : row * columns.inputs + column;
          }
        }
      }
    }
    return sources;
  }
}
