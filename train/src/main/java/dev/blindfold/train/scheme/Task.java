package dev.blindfold.train.scheme;

import dev.blindfold.core.Shapes;
import dev.blindfold.core.image.Preprocessing;

/**
 * What a preset needs to know about the data.
 *
 * @param meanInput the mean of a sample of the training inputs, at the network's size
 */
public record Task(
    Preprocessing input, int classes, int examples, byte[] meanInput, ClassBalance balance) {
  /** A task whose mean input is black. */
  public Task(Preprocessing input, int classes, int examples) {
    this(input, classes, examples, new byte[Shapes.size(input.shape())], ClassBalance.NONE);
  }
}
