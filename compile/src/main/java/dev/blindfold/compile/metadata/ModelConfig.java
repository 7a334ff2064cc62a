package dev.blindfold.compile.metadata;

import dev.blindfold.core.image.Resize;
import dev.blindfold.core.image.Size;
import dev.blindfold.core.model.ModelTask;
import tools.jackson.databind.JsonNode;

/** A Hugging Face {@code config.json}, from transformers or from timm. */
final class ModelConfig {
  static final String FILE = "config.json";

  private ModelConfig() {}

  static void read(JsonNode config, Hints hints) {
    PythonValues.names(config.path("id2label"))
        .or(() -> PythonValues.names(config.path("label_names")))
        .filter(names -> !names.stream().allMatch(name -> name.matches("LABEL_\\d+")))
        .ifPresent(names -> hints.names.offer(names, FILE));
    switch (config.path("problem_type").asString("")) {
      case "regression" -> hints.task.offer(ModelTask.VALUES, FILE);
      case "multi_label_classification" -> hints.task.offer(ModelTask.LABELS, FILE);
      default -> {}
    }
    if (config.path("num_channels").isInt()) {
      hints.channels.offer(config.path("num_channels").asInt(), FILE);
    }
    if (config.has("model_type") && config.hasNonNull("image_size")) {
      hints.size.offer(PythonValues.size(config.path("image_size"), "image_size"), FILE);
    }
    if (config.path("pretrained_cfg").has("input_size")) {
      timm(config.path("pretrained_cfg"), hints);
    }
  }

  private static void timm(JsonNode config, Hints hints) {
    Size size = PythonValues.size(config.path("input_size"), "input_size");
    hints.size.offer(size, FILE);
    hints.channels.offer(config.path("input_size").path(0).asInt(3), FILE);
    hints.scaling.offer(
        new Scaling(
            255,
            PythonValues.numbers(config.path("mean"), "mean"),
            PythonValues.numbers(config.path("std"), "std")),
        FILE);
    double kept = config.path("crop_pct").asDouble(0.875);
    Size before = new Size((int) (size.width() / kept), (int) (size.height() / kept));
    hints.resize.offer(
        new Resize(
            config.path("crop_mode").asString("").equals("squash")
                ? new Resize.BothSides(before)
                : new Resize.ShorterSide(Math.max(before.width(), before.height())),
            config.path("interpolation").asString("").equals("bicubic"),
            false),
        FILE);
  }
}
