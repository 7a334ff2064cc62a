package dev.blindfold.core.layer;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Shapes;

/**
 * The geometry of a convolution or a dense layer. Its input and its output are laid out as copy,
 * channel, row, column.
 *
 * @param copies how many images or rows it is applied to for one input; nearly always 1
 */
public record LinearShape(int copies, int inChannels, int outChannels, int groups, Window window) {
  public LinearShape {
    BadInputException.requireSound(
        copies > 0
            && groups > 0
            && inChannels > 0
            && outChannels > 0
            && inChannels % groups == 0
            && outChannels % groups == 0,
        "a layer has impossible channels");
  }

  /** The weights of one output channel. */
  public int fanIn() {
    return inChannels / groups * window.taps();
  }

  public int inputs() {
    return Shapes.size(copies, inChannels, window.inputs());
  }

  public int outputs() {
    return Shapes.size(copies, outChannels, window.outputs());
  }

  public long multiplyAdds() {
    return (long) outputs() * fanIn();
  }

  public int weights() {
    return Shapes.size(outChannels, fanIn());
  }

  /** The first input channel that an output channel reads. */
  public int firstInput(int outChannel) {
    return outChannel / (outChannels / groups) * (inChannels / groups);
  }
}
