package dev.blindfold.train.hdc;

import dev.blindfold.core.BadInputException;
import dev.blindfold.train.loop.Augmentation;
import dev.blindfold.train.loop.Recipe;
import dev.blindfold.train.scheme.Preset;
import dev.blindfold.train.scheme.Task;

/**
 * Everything that can be set for PP-HDC. {@code HdcPlan} explains those that reach the device.
 *
 * @param learn whether class vectors are learned, or bundled as in the paper
 * @param centre whether the mean training input is taken away before encoding
 * @param cell pixels in a square of this side tend to share their base elements; 1 makes all
 *     independent
 */
public record HdcSettings(
    Recipe recipe,
    boolean learn,
    int dimensions,
    int models,
    double zeros,
    double masked,
    int window,
    boolean centre,
    int cell) {
  public HdcSettings {
    BadInputException.requireRange("dimensions", dimensions, 64, 100_000);
    BadInputException.requireRange("models", models, 1, 64);
    BadInputException.requireRange("zeros", zeros, 0, 0.95);
    BadInputException.requireRange("masked", masked, 0, 0.95);
    BadInputException.requireRange("window", window, 0, (dimensions - 1) >> 1);
    BadInputException.requireRange("cell", cell, 1, 64);
  }

  public static HdcSettings of(Preset preset, Task task) {
    boolean table = task.input().columns() != null;
    return switch (preset) {
      case FAST ->
          new HdcSettings(
              Recipe.fast(task.examples(), 7, 0, Augmentation.suiting(task.input())),
              true,
              10_000,
              7,
              1.0 / 3,
              0,
              1,
              true,
              table ? 1 : Math.max(1, Math.min(task.input().height(), task.input().width()) / 9));
      case PAPER ->
          new HdcSettings(
              new Recipe(1, 16, 1e-3, 0, Recipe.Schedule.STEP, Augmentation.NONE),
              false,
              10_000,
              7,
              1.0 / 3,
              0,
              1,
              false,
              1);
    };
  }
}
