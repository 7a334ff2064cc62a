package dev.blindfold.compile.metadata;

import dev.blindfold.core.image.Resize;
import dev.blindfold.core.image.Size;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A Hugging Face {@code preprocessor_config.json}, old or new. */
final class PreprocessorConfig {
  static final String FILE = "preprocessor_config.json";

  /** Pillow's numbers for its filters. */
  private static final int BILINEAR = 2;

  private static final int BICUBIC = 3;

  /** From this size on, ConvNeXt's processor stretches and does not crop. */
  private static final int CONVNEXT_STRETCHES = 384;

  private final JsonNode config;
  private final Hints hints;
  private final String type;

  private PreprocessorConfig(JsonNode config, Hints hints) {
    this.config = config;
    this.hints = hints;
    this.type =
        config
            .path("image_processor_type")
            .asString(config.path("feature_extractor_type").asString(""));
  }

  static void read(JsonNode config, Hints hints) {
    if (Stream.of("size", "crop_size", "image_mean", "rescale_factor").anyMatch(config::has)) {
      PreprocessorConfig processor = new PreprocessorConfig(config, hints);
      processor.geometry();
      processor.scaling();
    }
  }

  private void geometry() {
    JsonNode size = config.path("size");
    Size crop =
        flag("do_center_crop", true) && config.hasNonNull("crop_size") ? sides("crop_size") : null;
    if (!flag("do_resize", true) || !config.hasNonNull("size") || size.hasNonNull("longest_edge")) {
      hints.remark(FILE + " does not resize to one size, so its resizing is not followed");
      Optional.ofNullable(crop).ifPresent(sides -> hints.size.offer(sides, FILE));
      return;
    }
    Size first = sides("size");
    // In old files a lone number is the shorter side, except where the processor made a square.
    boolean shorter =
        size.hasNonNull("shortest_edge")
            || (size.isNumber()
                && crop != null
                && !type.matches("(DeiT|Beit|ViT)(Feature|Image).*"));
    int side = first.width();
    if (type.startsWith("ConvNext") && side >= CONVNEXT_STRETCHES) {
      offer(first, new Resize.Stretch());
    } else if (type.startsWith("ConvNext") || config.hasNonNull("crop_pct")) {
      offer(
          crop == null ? first : crop,
          new Resize.ShorterSide((int) (side / config.path("crop_pct").asDouble(0.875))));
    } else if (shorter) {
      offer(
          crop == null ? first : crop,
          new Resize.ShorterSide(type.startsWith("Levit") ? (int) (256.0 / 224 * side) : side));
    } else {
      offer(
          crop == null ? first : crop,
          crop == null ? new Resize.Stretch() : new Resize.BothSides(first));
    }
  }

  private void offer(Size size, Resize.Fit fit) {
    int filter = config.path("resample").asInt(BILINEAR);
    if (filter != BILINEAR && filter != BICUBIC) {
      hints.remark(
          FILE + " asks for Pillow's filter " + filter + "; images are resized bilinearly");
    }
    hints.size.offer(size, FILE);
    hints.resize.offer(new Resize(fit, filter == BICUBIC, !(fit instanceof Resize.Stretch)), FILE);
  }

  private Size sides(String key) {
    JsonNode size = config.path(key);
    return size.hasNonNull("height")
        ? new Size(size.path("width").asInt(0), size.path("height").asInt(0))
        : PythonValues.size(size.isObject() ? size.path("shortest_edge") : size, key);
  }

  private void scaling() {
    boolean normalises = flag("do_normalize", config.hasNonNull("image_mean"));
    double[] mean = normalises ? numbers("image_mean") : new double[] {0};
    double[] std = normalises ? numbers("image_std") : new double[] {1};
    // EfficientNet's processor can subtract 1 first, and divide by the deviation twice.
    if (flag("rescale_offset", false)) {
      Arrays.setAll(mean, c -> mean[c] + 1);
    }
    if (flag("include_top", false)) {
      Arrays.setAll(std, c -> std[c] * std[c]);
    }
    double scale =
        flag("do_rescale", true)
            ? (float) (1 / config.path("rescale_factor").asDouble(1 / 255.0))
            : 1;
    boolean bgr = flag("do_flip_channel_order", flag("do_flip_channels", false));
    if (bgr) {
      hints.bgr.offer(true, FILE);
    }
    hints.scaling.offer(
        new Scaling(scale, bgr ? reversed(mean) : mean, bgr ? reversed(std) : std), FILE);
  }

  private static double[] reversed(double[] values) {
    return IntStream.rangeClosed(1, values.length)
        .mapToDouble(i -> values[values.length - i])
        .toArray();
  }

  private double[] numbers(String key) {
    return PythonValues.numbers(config.path(key), key);
  }

  private boolean flag(String key, boolean absent) {
    return config.path(key).isBoolean() ? config.path(key).asBoolean() : absent;
  }
}
