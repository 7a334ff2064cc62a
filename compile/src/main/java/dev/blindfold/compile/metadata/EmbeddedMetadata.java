package dev.blindfold.compile.metadata;

import ai.onnx.proto.OnnxMl.ModelProto;
import dev.blindfold.core.image.Resize;
import dev.blindfold.core.image.Size;
import dev.blindfold.core.model.ModelTask;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * What an ONNX file says of itself: in Ultralytics' keys, ONNX's own for images, and a few common
 * ones.
 */
final class EmbeddedMetadata {
  static final String SOURCE = "the file's metadata";

  private static final List<String> NAMES =
      List.of("names", "class_names", "classes", "labels", "id2label");

  private final Map<String, String> entries = new HashMap<>();

  private EmbeddedMetadata(ModelProto model) {
    model
        .getMetadataPropsList()
        .forEach(entry ->
            entries.put(entry.getKey().toLowerCase(Locale.ROOT), entry.getValue().strip()));
  }

  static void read(ModelProto model, Hints hints) {
    EmbeddedMetadata metadata = new EmbeddedMetadata(model);
    metadata.names(hints);
    metadata.size(hints);
    metadata.pixels(hints);
    if (isRegressor(model)) {
      hints.task.offer(ModelTask.VALUES, "the file's operators");
    }
  }

  /** The converters of scikit-learn's regressors call their output "variable". */
  private static boolean isRegressor(ModelProto model) {
    return model.getGraph().getOutputCount() == 1
        && model.getGraph().getOutput(0).getName().equals("variable")
        && model.getProducerName().matches("(?i)skl2onnx|onnxmltools");
  }

  private void names(Hints hints) {
    for (String key : NAMES) {
      Optional<List<String>> names = value(key).flatMap(PythonValues::names);
      names.ifPresent(list -> hints.names.offer(list, SOURCE));
      if (entries.containsKey(key) && names.isEmpty()) {
        hints.remark(
            "The metadata's "
                + key
                + " is not a list of names in JSON or Python, so it is not used");
      }
    }
  }

  private void size(Hints hints) {
    Optional<Size> size = value("imgsz").map(value -> PythonValues.size(value, "imgsz"));
    size.ifPresent(sides -> hints.size.offer(sides, SOURCE));
    // Ultralytics' classifiers scale the shorter side to a square's, and crop.
    size.filter(sides -> sides.width() == sides.height() && "classify".equals(entries.get("task")))
        .map(square -> new Resize(new Resize.ShorterSide(square.width()), false, false))
        .ifPresent(resize -> hints.resize.offer(resize, SOURCE));
  }

  private void pixels(Hints hints) {
    Optional<double[]> mean = value("mean").map(value -> PythonValues.numbers(value, "mean"));
    Optional<double[]> std = value("std").map(value -> PythonValues.numbers(value, "std"));
    if (mean.isPresent() && std.isPresent()) {
      // A mean above 1 can only be one of pixels from 0 to 255.
      double scale = Arrays.stream(mean.get()).anyMatch(one -> one > 1) ? 1 : 255;
      hints.scaling.offer(new Scaling(scale, mean.get(), std.get()), SOURCE);
    }
    switch (word("image.nominalpixelrange")) {
      case "nominalrange_0_255" -> hints.scaling.offer(Scaling.of(1, 0, 1), SOURCE);
      case "normalized_0_1" -> hints.scaling.offer(Scaling.of(255, 0, 1), SOURCE);
      case "normalized_1_1" -> hints.scaling.offer(Scaling.of(255, 0.5, 0.5), SOURCE);
      default -> {}
    }
    if (word("image.bitmappixelformat").equals("bgr8")) {
      hints.bgr.offer(true, SOURCE);
    }
  }

  private String word(String key) {
    return entries.getOrDefault(key, "").toLowerCase(Locale.ROOT);
  }

  /** Anybody may use these keys for anything, so what cannot be parsed is no error. */
  private Optional<JsonNode> value(String key) {
    try {
      return Optional.ofNullable(entries.get(key))
          .map(text -> text.replaceFirst("^\\((.*)\\)$", "[$1]"))
          .map(PythonValues.READER::readTree);
    } catch (JacksonException notAValue) {
      return Optional.empty();
    }
  }
}
