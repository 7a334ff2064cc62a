package dev.blindfold.audit.attack;

import dev.blindfold.core.DataType;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A tensor from the wire for each query, as its 32-bit words; 8-bit values lie four to a word. */
public record Words(DataType type, int[] shape, int[][] rows) {
  /** The words as numbers. */
  public Signal signal() {
    return numbers((query, at) -> value(query, at), rows.length);
  }

  /** This minus {@code other}, query by query; integers wrap, as the masks do. */
  public Signal minus(Words other) {
    return numbers(
        (query, at) ->
            type == DataType.INT32
                ? (float) (rows[query][at] - other.rows[query][at])
                : value(query, at) - other.value(query, at),
        Math.min(rows.length, other.rows.length));
  }

  private float value(int query, int at) {
    return switch (type) {
      case INT8 -> (byte) (rows[query][at / 4] >> (8 * (at % 4)));
      case INT32 -> (float) rows[query][at];
      default -> Float.intBitsToFloat(rows[query][at]);
    };
  }

  private interface Element {
    float at(int query, int at);
  }

  private Signal numbers(Element element, int size) {
    int length = Shapes.size(shape);
    return new Signal(
        shape,
        size,
        query -> {
          float[] row = new float[length];
          for (int at = 0; at < length; at++) {
            row[at] = element.at(query, at);
          }
          return row;
        });
  }

  /** As many of one item's first elements as {@code shape} holds, as one row. */
  public static Words of(TensorData tensor, int item, int[] shape) {
    int length = Shapes.size(shape) * tensor.type().bytes();
    int[] words = new int[(length + 3) / Integer.BYTES];
    ByteBuffer kept =
        ByteBuffer.allocate(Integer.BYTES * words.length).order(ByteOrder.LITTLE_ENDIAN);
    kept.put(0, tensor.bytes(), item * (tensor.bytes().remaining() / tensor.shape()[0]), length)
        .asIntBuffer()
        .get(words);
    return new Words(tensor.type(), shape, new int[][] {words});
  }
}
