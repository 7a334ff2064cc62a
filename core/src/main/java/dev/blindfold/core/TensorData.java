package dev.blindfold.core;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;

/**
 * A dense tensor as it travels: row-major and little-endian. It shares its bytes with whoever made
 * it, and nobody changes them afterwards.
 */
public final class TensorData {
  private final DataType type;
  private final int[] shape;
  private final ByteBuffer bytes;

  /** Wraps the remaining bytes of {@code bytes}, which must be exactly what the shape needs. */
  public TensorData(DataType type, int[] shape, ByteBuffer bytes) {
    long needed = (long) Shapes.size(shape) * type.bytes();
    if (needed != bytes.remaining()) {
      throw new BadInputException(
          type
              + " "
              + Arrays.toString(shape)
              + " needs "
              + needed
              + " bytes, not "
              + bytes.remaining());
    }
    this.type = type;
    this.shape = shape.clone();
    this.bytes = bytes.slice();
  }

  /** Zeros, for the maker to fill through {@link #bytes()}. */
  public static TensorData allocate(DataType type, int... shape) {
    return new TensorData(
        type, shape, ByteBuffer.allocate(Shapes.size(Shapes.size(shape), type.bytes())));
  }

  /** Joins {@code rows} end to end. */
  public static TensorData ofFloats(int[] shape, float[]... rows) {
    TensorData tensor = allocate(DataType.FP32, shape);
    FloatBuffer out = tensor.bytes().asFloatBuffer();
    for (float[] row : rows) {
      out.put(row);
    }
    return tensor;
  }

  /** Joins {@code rows} end to end. */
  public static TensorData ofInts(int[] shape, int[]... rows) {
    TensorData tensor = allocate(DataType.INT32, shape);
    IntBuffer out = tensor.bytes().asIntBuffer();
    for (int[] row : rows) {
      out.put(row);
    }
    return tensor;
  }

  public TensorData copy() {
    TensorData copy = allocate(type, shape);
    copy.bytes().put(bytes());
    return copy;
  }

  public DataType type() {
    return type;
  }

  public int[] shape() {
    return shape.clone();
  }

  public int size() {
    return bytes.capacity() / type.bytes();
  }

  /** A view with its own position. */
  public ByteBuffer bytes() {
    return bytes.duplicate().order(ByteOrder.LITTLE_ENDIAN);
  }

  public float[] floats() {
    return floatRows(1)[0];
  }

  /** The elements, cut into {@code count} equal runs. */
  public float[][] floatRows(int count) {
    FloatBuffer in = expect(DataType.FP32).asFloatBuffer();
    float[][] rows = new float[count][size() / count];
    for (float[] row : rows) {
      in.get(row);
    }
    return rows;
  }

  public int[] ints() {
    int[] values = new int[size()];
    expect(DataType.INT32).asIntBuffer().get(values);
    return values;
  }

  private ByteBuffer expect(DataType wanted) {
    if (type != wanted) {
      throw new IllegalStateException(this + " is not " + wanted);
    }
    return bytes();
  }

  /** The type and shape, never the contents. */
  @Override
  public String toString() {
    return type + " " + Arrays.toString(shape);
  }
}
