package dev.blindfold.compile.linear;

import dev.blindfold.core.layer.IntegerLayer;
import dev.blindfold.core.layer.LinearShape;
import java.util.ArrayList;
import java.util.List;

/**
 * How finely a layer's weights must be kept. An output channel's weights share one scale, so a few
 * that dwarf the others round those to nothing. That does no harm while the large weights' inputs
 * are active, and decides the answer when they are silent, as a dead channel or an image's black
 * border is. The constants go from coarse to fine.
 */
public enum Precision {
  EIGHT_BITS,
  /** Two layers of 8 bits whose outputs are added; the second has what the first rounded away. */
  SIXTEEN_BITS,
  /** No integer form is good enough. */
  FLOATS;

  /**
   * The coarsest that does not harm a layer, whatever its inputs are.
   *
   * @param weights laid out as output channel, input channel of its group, tap
   */
  public static Precision needed(LinearShape shape, float[] weights) {
    return needed(shape, weights, List.of());
  }

  /** The coarsest that also does no harm on these inputs, which are rounded as {@code pad} does. */
  public static Precision needed(LinearShape shape, float[] weights, List<float[]> inputs) {
    for (Precision precision : List.of(EIGHT_BITS, SIXTEEN_BITS)) {
      RoundingError error =
          new RoundingError(
              weights, precision.quantise(shape, weights, new float[shape.outChannels()]));
      if (!error.harmsSmallWeights() && !error.harms(inputs)) {
        return precision;
      }
    }
    return FLOATS;
  }

  /** How many integer layers stand for one; none for {@link #FLOATS}. */
  public int layers() {
    return switch (this) {
      case EIGHT_BITS -> 1;
      case SIXTEEN_BITS -> 2;
      case FLOATS -> 0;
    };
  }

  /** The integer layers whose outputs add up to this layer's. */
  public List<IntegerLayer> quantise(LinearShape shape, float[] weights, float[] biases) {
    List<IntegerLayer> parts = new ArrayList<>();
    while (parts.size() < layers()) {
      parts.add(
          parts.isEmpty()
              ? IntegerLayer.quantise(shape, weights, biases)
              : IntegerLayer.quantise(
                  shape, new RoundingError(weights, parts).all(), new float[biases.length]));
    }
    return parts;
  }
}
