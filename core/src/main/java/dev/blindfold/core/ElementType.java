package dev.blindfold.core;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * How an array in a file stores each element.
 *
 * @param kind NumPy's letter: b, i, u or f, and U or S for text
 */
public record ElementType(char kind, int bytes, ByteOrder order) {
  public boolean isText() {
    return kind == 'U' || kind == 'S';
  }

  /** Reads the next element, from a buffer that is in this order. */
  public double number(ByteBuffer element) throws IOException {
    if (isText()) {
      throw new IOException("it holds text where numbers belong");
    }
    if (kind == 'f' && bytes > 1) {
      return switch (bytes) {
        case 2 -> Float.float16ToFloat(element.getShort());
        case 4 -> element.getFloat();
        default -> element.getDouble();
      };
    }
    long signed =
        switch (bytes) {
          case 1 -> element.get();
          case 2 -> element.getShort();
          case 4 -> element.getInt();
          default -> element.getLong();
        };
    return (double) signed + (kind != 'i' && signed < 0 ? Math.scalb(1.0, Byte.SIZE * bytes) : 0);
  }
}
