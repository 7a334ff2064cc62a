package dev.blindfold.audit.attack;

import static dev.blindfold.train.net.Layers.flatten;
import static dev.blindfold.train.net.Layers.padTo;
import static dev.blindfold.train.net.Layers.relu;
import static dev.blindfold.train.net.Layers.reshape;
import static dev.blindfold.train.net.Layers.sequence;
import static dev.blindfold.train.net.Weighted.batchNorm;
import static dev.blindfold.train.net.Weighted.conv;
import static dev.blindfold.train.net.Weighted.convBlock;
import static dev.blindfold.train.net.Weighted.dense;
import static dev.blindfold.train.net.Weighted.upConv;

import dev.blindfold.core.Shapes;
import dev.blindfold.train.net.Architectures;
import dev.blindfold.train.net.Layer;
import java.util.ArrayList;
import java.util.List;

/** Networks that only attackers train. */
public final class Nets {
  private Nets() {}

  /**
   * Nothing for a signal that lies over the image, and dense layers to a coarse grid for any other.
   */
  public static Layer grid(int[] image) {
    return (shape, parameters) -> {
      int[] grid = {16, Math.max(1, image[1] / 4), Math.max(1, image[2] / 4)};
      boolean fits = shape.length == 3 && shape[1] <= image[1] && shape[2] <= image[2];
      return (fits
              ? sequence()
              : sequence(
                  flatten(),
                  dense(256),
                  batchNorm(),
                  relu(),
                  dense(Shapes.size(grid)),
                  reshape(grid)))
          .lower(shape, parameters);
    };
  }

  /** Convolutions from a signal of any shape up to an image. */
  static Layer decoder(int[] image) {
    return sequence(grid(image), upToImage(image));
  }

  private static Layer upToImage(int[] image) {
    return (grid, parameters) -> {
      List<Layer> layers = new ArrayList<>();
      if (2 * grid[1] > image[1] || 2 * grid[2] > image[2]) {
        layers.add(Architectures.uNet(8, 2, false, 16));
      }
      for (int zoom = 2; zoom * grid[1] <= image[1] && zoom * grid[2] <= image[2]; zoom *= 2) {
        layers.add(sequence(convBlock(32), convBlock(32), upConv(16, false)));
      }
      layers.add(sequence(padTo(image[1], image[2]), conv(image[0], 3, 1, true)));
      return sequence(layers).lower(grid, parameters);
    };
  }
}
