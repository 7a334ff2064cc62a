package dev.blindfold.train.pad;

import dev.blindfold.compile.pad.Placement;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.table.Column;
import dev.blindfold.core.table.Columns;
import dev.blindfold.train.loop.Augmentation;
import dev.blindfold.train.loop.Recipe;
import dev.blindfold.train.net.Architectures;
import dev.blindfold.train.net.Layer;
import dev.blindfold.train.scheme.Preset;
import dev.blindfold.train.scheme.Task;

/**
 * Everything that can be set when training for the one-time pad.
 *
 * @param width the first layer's channels
 */
public record PadSettings(
    Recipe recipe, Architecture architecture, int width, Placement.Offload offload) {
  /** The networks on offer. */
  public enum Architecture {
    /** The prediction network of CSPS's fast preset. */
    SMALL,
    /** Two hidden layers of four times the width, for tables. */
    MLP,
    VGG7,
    VGG16,
    RESNET9,
    RESNET18;

    public Layer describe(int width, int classes) {
      return switch (this) {
        case SMALL -> Architectures.smallCnn(width, classes);
        case MLP -> Architectures.perceptron(4 * width, 0.2, classes);
        case VGG7 -> Architectures.vgg7(width, classes);
        case VGG16 -> Architectures.vgg16(width, classes);
        case RESNET9 -> Architectures.resNet9(width, classes);
        case RESNET18 -> Architectures.resNet18(width, classes);
      };
    }
  }

  public PadSettings {
    BadInputException.requireRange("width", width, 1, 128);
  }

  /**
   * How many times lower a table's learning rate is. With few rows for each word, a network that
   * learns fast knows each row by its words. Very small tables need every step that they get.
   */
  private static double caution(Columns columns, int examples) {
    int words =
        columns.features().stream()
            .filter(Column.Words.class::isInstance)
            .mapToInt(Column::size)
            .sum();
    return Math.clamp(Math.floor(70.0 * words / Math.max(500, examples)), 1, 6);
  }

  /** The scheme follows no paper's recipe, so its "paper" preset is simply a larger one. */
  public static PadSettings of(Preset preset, Task task) {
    Augmentation augmentation = Augmentation.suiting(task.input());
    Columns columns = task.input().columns();
    if (columns != null) {
      return new PadSettings(
          Recipe.fast(task.examples(), 30, 0.05, augmentation)
              .slowed(caution(columns, task.examples())),
          Architecture.MLP,
          32,
          Placement.Offload.AUTO);
    }
    return switch (preset) {
      case FAST ->
          new PadSettings(
              Recipe.fast(task.examples(), 8, 0.05, augmentation),
              Architecture.RESNET9,
              32,
              Placement.Offload.AUTO);
      case PAPER ->
          new PadSettings(
              Recipe.fast(task.examples(), 30, 0.05, augmentation),
              Architecture.VGG16,
              64,
              Placement.Offload.AUTO);
    };
  }
}
