package dev.blindfold.audit.csps;

import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Signal;
import dev.blindfold.train.net.Torch;
import org.bytedeco.pytorch.global.torch;

/** What binding cannot hide: a secret has magnitude 1 at every frequency. */
final class Magnitudes {
  private Magnitudes() {}

  /**
   * The logarithms of each channel's magnitudes, softened near zero. An image and its binding
   * agree.
   */
  static Signal of(Signal images) {
    double floor = Math.sqrt(images.shape()[1] * images.shape()[2]);
    return images.map(
        batch -> torch.fft_rfft2(batch).abs().add(Torch.scalar(floor)).log().flatten(1, -1));
  }

  /** Those of as many training images as fit in memory. They need no query at all. */
  static Signal ofTraining(Knowledge known) {
    return of(known.inputs().first((1 << 27) / known.inputs().length()));
  }
}
