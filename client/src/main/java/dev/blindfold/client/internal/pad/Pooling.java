package dev.blindfold.client.internal.pad;

import dev.blindfold.core.Shapes;
import dev.blindfold.core.layer.Window;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/** Max pooling over planes. */
final class Pooling {
  private static final int LOWEST = ordered(Float.floatToRawIntBits(Float.NEGATIVE_INFINITY));

  /** Small planes are taken several at a time, about this many values. */
  private static final int CHUNK = 2048;

  private Pooling() {}

  /**
   * Finds the maximum of a window at every position of a padded plane, in loops that vectorise, and
   * then picks those that the strides reach. Floats compare as the ordered integers do.
   */
  static void max(float[] x, Window window, float[] y) {
    Window.Axis rows = window.rows();
    Window.Axis columns = window.columns();
    int height = rows.padAhead() + rows.inputs() + rows.padBehind();
    int width = columns.padAhead() + columns.inputs() + columns.padBehind();
    int first = rows.padAhead() * width + columns.padAhead();
    int firstWindow = first - rows.pad() * width - columns.pad();
    int[] plane = new int[Shapes.size(height, width)];
    int[] moved = new int[plane.length];
    MemorySegment floats = MemorySegment.ofArray(x);
    for (int from = 0, at = 0; at < y.length; from += window.inputs()) {
      MemorySegment.copy(
          floats, ValueLayout.JAVA_INT, (long) Float.BYTES * from, moved, 0, window.inputs());
      order(moved, window.inputs());
      Arrays.fill(plane, LOWEST);
      for (int row = 0; row < rows.inputs(); row++) {
        System.arraycopy(
            moved, row * columns.inputs(), plane, first + row * width, columns.inputs());
      }
      slide(plane, rows.kernel(), rows.dilation() * width, moved);
      slide(plane, columns.kernel(), columns.dilation(), moved);
      for (int row = 0; row < rows.outputs(); row++, at += columns.outputs()) {
        pick(plane, firstWindow + row * rows.stride() * width, columns, y, at);
      }
    }
  }

  private static void order(int[] bits, int count) {
    for (int i = 0; i < count; i++) {
      bits[i] = ordered(bits[i]);
    }
  }

  /**
   * Makes each value the largest of the {@code taps} from it on. Each pass doubles their number.
   */
  private static void slide(int[] values, int taps, int gap, int[] moved) {
    for (int done = 1; done < taps; done *= 2) {
      int offset = Math.min(done, taps - done) * gap;
      System.arraycopy(values, offset, moved, 0, values.length - offset);
      raise(values, moved, values.length - offset);
    }
  }

  private static void raise(int[] values, int[] others, int count) {
    for (int i = 0; i < count; i++) {
      int a = values[i];
      int differing = a ^ others[i];
      int difference = a - others[i];
      // The difference's sign, put right where it overflowed.
      int less = (difference ^ (differing & (difference ^ a))) >> 31;
      values[i] = a ^ (differing & less);
    }
  }

  private static void pick(int[] plane, int from, Window.Axis columns, float[] y, int to) {
    for (int i = 0; i < columns.outputs(); i++) {
      y[to + i] = Float.intBitsToFloat(ordered(plane[from + i * columns.stride()]));
    }
  }

  /** The window of a plain 2×2 pool over the outputs of {@code layer}. */
  static Window window2x2(Window layer) {
    UnaryOperator<Window.Axis> halved =
        axis -> new Window.Axis(axis.outputs(), axis.outputs() / 2, 2, 2, 1, 0);
    return new Window(halved.apply(layer.rows()), halved.apply(layer.columns()));
  }

  /** That pool on integers, in place; the result is at the front. */
  static void max2x2(int[] y, int planes, int rows, int columns) {
    int size = rows * columns;
    int together = Math.ceilDiv(CHUNK, size);
    int[] some = new int[together * size];
    int[] moved = new int[some.length];
    for (int plane = 0, to = 0; plane < planes; plane += together) {
      int count = Math.min(together, planes - plane);
      System.arraycopy(y, plane * size, some, 0, count * size);
      slide(some, 2, columns, moved);
      slide(some, 2, 1, moved);
      to = pickCorners(some, count, rows, columns, y, to);
    }
  }

  private static int pickCorners(int[] x, int planes, int rows, int columns, int[] y, int first) {
    int to = first;
    for (int plane = 0; plane < planes; plane++) {
      for (int row = 0; row + 1 < rows; row += 2) {
        int from = (plane * rows + row) * columns;
        for (int i = from; i + 1 < from + columns; i += 2) {
          y[to++] = x[i];
        }
      }
    }
    return to;
  }

  /** Its own inverse. */
  private static int ordered(int bits) {
    return bits ^ ((bits >> 31) >>> 1);
  }
}
