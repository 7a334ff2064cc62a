package dev.blindfold.train.loop;

import dev.blindfold.core.BadInputException;

/**
 * How a network is optimised, with AdamW.
 *
 * @param learningRate at its peak
 */
public record Recipe(
    int epochs,
    int batch,
    double learningRate,
    double weightDecay,
    Schedule schedule,
    Augmentation augmentation) {
  /** Small data sets get more epochs, until they have about this many steps. */
  private static final int MIN_STEPS = 600;

  private static final int MAX_DEFAULT_EPOCHS = 60;

  /** How the learning rate changes. */
  public enum Schedule {
    /** Up in a line for the first 15% of the steps, and down in a line to nothing. */
    ONE_CYCLE,
    /** Constant, and a tenth of that after epoch 200. */
    STEP;

    double factor(int epoch, double done) {
      return switch (this) {
        case ONE_CYCLE -> Math.min(0.04 + 0.96 * done / 0.15, (1 - done) / 0.85);
        case STEP -> epoch < 200 ? 1 : 0.1;
      };
    }
  }

  public Recipe {
    BadInputException.requireRange("epochs", epochs, 1, 100_000);
    BadInputException.requireRange("batch", batch, 2, 4096);
    BadInputException.requireRange("learning_rate", learningRate, 1e-8, 1);
    BadInputException.requireRange("weight_decay", weightDecay, 0, 1);
  }

  public Recipe slowed(double times) {
    return new Recipe(epochs, batch, learningRate / times, weightDecay, schedule, augmentation);
  }

  /** A one-cycle recipe of at least {@code epochs}, fitted to the number of examples. */
  public static Recipe fast(
      int examples, int epochs, double weightDecay, Augmentation augmentation) {
    int batch = Math.clamp(Integer.highestOneBit(examples / 64), 16, 128);
    int enough =
        (int) Math.min(MAX_DEFAULT_EPOCHS, Math.ceil((double) MIN_STEPS * batch / examples));
    return new Recipe(
        Math.max(epochs, enough), batch, 3e-3, weightDecay, Schedule.ONE_CYCLE, augmentation);
  }
}
