package dev.blindfold.train.hdc;

import dev.blindfold.client.internal.hdc.ItemMemory;
import dev.blindfold.core.Shapes;
import java.util.random.RandomGenerator;

/** Draws item memories. They are public, so the training seed may fix them. */
public final class ItemMemories {
  private ItemMemories() {}

  /**
   * Each dimension lays a grid of {@code cell}-sized squares over the image, at an offset of its
   * own, and draws one sign for each square. Near pixels then get like base hypervectors.
   */
  public static ItemMemory draw(int[] shape, int dimensions, int cell, RandomGenerator random) {
    ItemMemory memory = ItemMemory.blank(Shapes.size(shape), dimensions);
    int rows = (shape[1] + 2 * cell - 2) / cell;
    int columns = (shape[2] + 2 * cell - 2) / cell;
    byte[] signs = new byte[shape[0] * rows * columns];
    for (int d = 0; d < dimensions; d++) {
      random.nextBytes(signs);
      int down = random.nextInt(cell);
      int right = random.nextInt(cell);
      for (int c = 0, feature = 0; c < shape[0]; c++) {
        for (int y = 0; y < shape[1]; y++) {
          int row = (c * rows + (y + down) / cell) * columns;
          for (int x = 0; x < shape[2]; x++, feature++) {
            memory.words()[feature / 32][d] |=
                (signs[row + (x + right) / cell] & 1) << (feature % 32);
          }
        }
      }
    }
    return memory;
  }
}
