package dev.blindfold.train.split;

import dev.blindfold.core.BadInputException;
import dev.blindfold.train.loop.Augmentation;
import dev.blindfold.train.loop.Recipe;
import dev.blindfold.train.net.Architectures;
import dev.blindfold.train.net.Stage;
import dev.blindfold.train.scheme.Preset;
import dev.blindfold.train.scheme.Task;
import java.util.List;

/**
 * Everything that can be set for split inference.
 *
 * @param networks VGG16 as in the thesis, or our quicker one
 * @param width the first layer's channels
 * @param cut the last layer on the device before the server's
 * @param secondCut the server's last layer, or {@value #NO_CUT} if it runs to the end
 * @param channels how many are sent, through a 1×1 convolution; 0 sends the cut layer's own
 * @param normalise whether each input's features are scaled to unit power, so that the network
 *     cannot outgrow its noise
 * @param mean for fixed noise, as is {@code sigma}
 * @param lambda1 the reward for noise that is learned
 * @param lambda2 the penalty on its square; it settles near λ₁ / 2λ₂
 * @param orders the number of secret channel orders; 0 for no shuffling
 */
public record SplitSettings(
    Recipe recipe,
    Preset networks,
    int width,
    String cut,
    String secondCut,
    int channels,
    boolean normalise,
    Noise noise,
    double mean,
    double sigma,
    double lambda1,
    double lambda2,
    int orders) {
  public static final String NO_CUT = "none";

  /** The kinds of noise. */
  public enum Noise {
    NONE,
    /** Chapter 5: added once training is over, with the server subtracting a sample of its own. */
    FIXED,
    /** Chapter 6's first loss: one learned offset for each feature, the same in every query. */
    MAGNITUDE,
    /** Chapter 6's defence: fresh noise whose deviation is learned. */
    VARIANCE
  }

  public SplitSettings {
    BadInputException.requireRange("width", width, 1, 128);
    BadInputException.requireRange("channels", channels, 0, 1024);
    BadInputException.requireRange("mean", mean, -1e6, 1e6);
    BadInputException.requireRange("sigma", sigma, 0, 1e6);
    BadInputException.requireRange("lambda1", lambda1, 0, 1e6);
    BadInputException.requireRange("lambda2", lambda2, 1e-9, 1e6);
    BadInputException.requireRange("orders", orders, 0, 1024);
    if (noise != Noise.FIXED && (mean != 0 || sigma != 1)) {
      throw new BadInputException(
          "mean and sigma are for noise=fixed; learned noise follows lambda1 and lambda2");
    }
  }

  public static SplitSettings of(Preset preset, Task task) {
    Augmentation augmentation = Augmentation.suiting(task.input());
    return switch (preset) {
      case FAST ->
          new SplitSettings(
              Recipe.fast(task.examples(), 24, 0.2, augmentation),
              preset,
              32,
              "conv4",
              NO_CUT,
              64,
              true,
              Noise.VARIANCE,
              0,
              1,
              6,
              1,
              0);
      case PAPER ->
          new SplitSettings(
              Recipe.fast(task.examples(), 30, 0.05, augmentation),
              preset,
              64,
              "pool2",
              NO_CUT,
              0,
              false,
              Noise.VARIANCE,
              0,
              1,
              25,
              1,
              0);
    };
  }

  /** The whole network, uncut and undefended. */
  public List<Stage> stages(int classes) {
    return switch (networks) {
      case FAST -> Architectures.lateResNet(width, classes);
      case PAPER -> Architectures.vgg16Stages(width, classes);
    };
  }
}
