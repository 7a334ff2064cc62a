package dev.blindfold.core;

import java.util.Arrays;

/**
 * What a server graph takes or gives for one batch item.
 *
 * @param shape without the batch dimension
 */
public record TensorSpec(DataType type, int[] shape) {
  /** The most bytes in one item. */
  private static final int MAX_BYTES = 1 << 30;

  public TensorSpec {
    BadInputException.requireRange(
        "a tensor's size in bytes", (double) Shapes.size(shape) * type.bytes(), 0, MAX_BYTES);
  }

  public long bytes() {
    return (long) Shapes.size(shape) * type.bytes();
  }

  /** A batch of {@code count} items, for the maker to fill. */
  public TensorData zeros(int count) {
    return TensorData.allocate(type, Shapes.batched(count, shape));
  }

  /** Some of the items of {@code batch}, sharing its bytes. */
  public TensorData items(TensorData batch, int first, int count) {
    return new TensorData(
        type,
        Shapes.batched(count, shape),
        batch.bytes().slice((int) (first * bytes()), (int) (count * bytes())));
  }

  /** Whether {@code tensor} is exactly {@code batch} such items. */
  public boolean matches(TensorData tensor, int batch) {
    return tensor.type() == type && Arrays.equals(tensor.shape(), Shapes.batched(batch, shape));
  }

  @Override
  public String toString() {
    return type + " " + Arrays.toString(Shapes.batched(-1, shape));
  }
}
