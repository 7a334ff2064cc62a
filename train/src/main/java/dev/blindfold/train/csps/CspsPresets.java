package dev.blindfold.train.csps;

import dev.blindfold.compile.csps.CspsCompiler;
import dev.blindfold.train.loop.Augmentation;
import dev.blindfold.train.loop.Recipe;
import dev.blindfold.train.net.Network;
import dev.blindfold.train.scheme.Preset;
import dev.blindfold.train.scheme.Task;

/** The settings that each preset gives for a task. */
public final class CspsPresets {
  private static final double SERVER_SHARE = 0.65;
  private static final int LARGEST_UNSTRIDED = 64;

  private CspsPresets() {}

  public static CspsSettings of(Preset preset, Task task) {
    return switch (preset) {
      case PAPER ->
          new CspsSettings(
              new Recipe(400, 64, 1e-3, 0, Recipe.Schedule.STEP, Augmentation.PAPER),
              preset,
              64,
              4,
              1,
              task.classes() >= 100 ? 64 : 32,
              1);
      case FAST -> fast(task);
    };
  }

  /** The narrowest backbone that leaves the server its share of the multiply-adds. */
  private static CspsSettings fast(Task task) {
    Recipe recipe = Recipe.fast(task.examples(), 16, 0.01, Augmentation.suiting(task.input()));
    int[] shape = task.input().shape();
    int stride = Math.min(shape[1], shape[2]) > LARGEST_UNSTRIDED ? 2 : 1;
    for (int width = 16; ; width += 8) {
      CspsSettings settings = new CspsSettings(recipe, Preset.FAST, width, 2, stride, 32, 0.5);
      double server = (double) Network.multiplyAdds(CspsNetworks.backbone(settings, shape), shape);
      long device =
          Network.multiplyAdds(CspsNetworks.predictor(settings, shape, task.classes()), shape)
              + 2 * CspsCompiler.bindingCost(shape);
      if (server >= SERVER_SHARE * (server + device) || width == 128) {
        return settings;
      }
    }
  }
}
