package dev.blindfold.audit.attack;

import java.util.function.IntFunction;

/**
 * What Fourier magnitudes cannot tell: a half-turn about the centre or none, then a circular shift.
 */
public record ImageShift(int down, int right, boolean turned) {
  /** {@code image} with each channel moved in its own way. */
  public static float[] of(float[] image, int[] shape, IntFunction<ImageShift> ofChannel) {
    int plane = shape[1] * shape[2];
    float[] moved = new float[image.length];
    for (int channel = 0; channel < shape[0]; channel++) {
      ImageShift shift = ofChannel.apply(channel);
      for (int at = 0; at < plane; at++) {
        int from =
            Math.floorMod(at / shape[2] - shift.down, shape[1]) * shape[2]
                + Math.floorMod(at % shape[2] - shift.right, shape[2]);
        moved[channel * plane + at] =
            image[channel * plane + (shift.turned ? plane - 1 - from : from)];
      }
    }
    return moved;
  }
}
