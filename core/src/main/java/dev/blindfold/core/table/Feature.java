package dev.blindfold.core.table;

import dev.blindfold.core.BadInputException;

/**
 * One number that an imported model's encoders, imputer and scaler make of a record. It is a
 * weighted sum of the columns' inputs, with {@code missing} replaced by {@code fill}, and then (x −
 * offset) × scale + shift. Each step is in floats, as in ONNX, so that a tree's splits go the same
 * way.
 *
 * @param sources one for a number; for a category, some of its column's words
 * @param missing equal to {@code fill} if nothing is replaced; either may be NaN
 */
public record Feature(
    int[] sources,
    float[] weights,
    float missing,
    float fill,
    float offset,
    float scale,
    float shift) {
  public Feature {
    BadInputException.requireSound(
        sources.length > 0 && sources.length == weights.length, "a feature has no source");
  }

  /** One input as it is. */
  public static Feature of(int source) {
    return new Feature(new int[] {source}, new float[] {1}, Float.NaN, Float.NaN, 0, 1, 0);
  }

  public float apply(float[] inputs) {
    float sum = 0;
    for (int i = 0; i < sources.length; i++) {
      sum += weights[i] * inputs[sources[i]];
    }
    return finish(sum);
  }

  /** The steps after the sum, with no branch on its value. */
  public float finish(float sum) {
    int bits = Float.floatToRawIntBits(sum);
    int differing = bits ^ Float.floatToRawIntBits(missing);
    int replaced = Float.isNaN(missing) ? nanMask(bits) : ~((differing | -differing) >> 31);
    float x = Float.intBitsToFloat((bits & ~replaced) | (Float.floatToRawIntBits(fill) & replaced));
    return (x - offset) * scale + shift;
  }

  /** All ones for the bits of a NaN, and otherwise 0. */
  public static int nanMask(int bits) {
    return (Float.floatToRawIntBits(Float.POSITIVE_INFINITY) - (bits & Integer.MAX_VALUE)) >> 31;
  }

  /** The sum that {@link #finish} takes to {@code value}. */
  public double undo(double value) {
    return scale == 0 ? offset : (value - shift) / scale + offset;
  }

  public boolean imputes() {
    return Float.compare(missing, fill) != 0;
  }

  public boolean scales() {
    return offset != 0 || scale != 1 || shift != 0;
  }

  public Feature imputing(float newMissing, float newFill) {
    return new Feature(sources, weights, newMissing, newFill, offset, scale, shift);
  }

  public Feature plus(float term) {
    return scales()
        ? new Feature(sources, weights, missing, fill, offset, scale, shift + term)
        : new Feature(sources, weights, missing, fill, -term, 1, 0);
  }

  public Feature times(float factor) {
    return new Feature(sources, weights, missing, fill, offset, scale * factor, shift * factor);
  }

  /** The same steps on another input. */
  public Feature from(int source) {
    return new Feature(new int[] {source}, new float[] {1}, missing, fill, offset, scale, shift);
  }
}
