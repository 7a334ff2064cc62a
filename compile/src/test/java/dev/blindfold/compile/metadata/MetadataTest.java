package dev.blindfold.compile.metadata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.onnx.proto.OnnxMl.ModelProto;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.image.Resize;
import dev.blindfold.core.image.Size;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetadataTest {
  @TempDir Path folder;

  private Hints beside(String name, String json) throws IOException {
    Files.writeString(folder.resolve(name), json);
    return Metadata.read(folder.resolve("onnx/model.onnx"), ModelProto.getDefaultInstance());
  }

  private Hints embedded(Map<String, String> entries) {
    ModelProto.Builder model = ModelProto.newBuilder();
    entries.forEach((key, value) -> model.addMetadataPropsBuilder().setKey(key).setValue(value));
    return Metadata.read(folder.resolve("model.onnx"), model.build());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {"size": {"height": 224, "width": 224}, "resample": 2} | 224 | stretch
          {"size": 224, "crop_pct": 0.875, "resample": 3, "feature_extractor_type": "ConvNextFeatureExtractor"} | 224 | 256,bicubic,floor
          {"size": {"shortest_edge": 384}, "image_processor_type": "ConvNextImageProcessor"} | 384 | stretch
          {"size": {"shortest_edge": 256}, "crop_size": {"height": 224, "width": 224}} | 224 | 256,floor
          {"size": 256, "crop_size": 224, "feature_extractor_type": "DeiTFeatureExtractor"} | 224 | 256x256,floor
          {"size": 256, "crop_size": 224, "do_center_crop": false} | 256 | stretch
          """)
  void eachProcessorsResizing(String json, int side, String resize) throws IOException {
    Hints hints = beside("preprocessor_config.json", json);
    assertThat(hints.size.peek()).contains(new Size(side, side));
    assertThat(hints.resize.peek()).contains(Resize.parse(resize));
  }

  @Test
  void timmsConfigurationHoldsEverything() throws IOException {
    Hints hints =
        beside(
            "config.json",
            """
            {"label_names": ["crane", "cat", "crane"], "pretrained_cfg": {"input_size": [3, 224, 224],
             "interpolation": "bicubic", "crop_pct": 0.95, "mean": [0.5, 0.4, 0.3], "std": [1, 1, 2]}}
            """);
    assertThat(hints.names.peek()).contains(List.of("crane (0)", "cat", "crane (2)"));
    assertThat(hints.resize.peek()).contains(Resize.parse("235,bicubic"));
    assertThat(hints.scaling.peek().orElseThrow().mean()).containsExactly(0.5, 0.4, 0.3);
  }

  @Test
  void ultralyticsWritesPython() {
    Hints hints =
        embedded(
            Map.of(
                "names",
                "{1: \"Jack's\", 0: 'a, b: c'}",
                "imgsz",
                "[48, 64]",
                "labels",
                "see the paper"));
    assertThat(hints.names.use()).contains(List.of("a, b: c", "Jack's"));
    assertThat(hints.size.peek()).contains(new Size(64, 48));
    assertThat(hints.notices()).hasSize(2).first().asString().endsWith("metadata: the names");
  }

  @Test
  void anotherProgramsConfigIsPassedOverButBrokenPreprocessingIsNot() throws IOException {
    assertThat(beside("config.json", "// mine").notices())
        .singleElement()
        .asString()
        .contains("is not used");
    assertThatThrownBy(() -> beside("preprocessor_config.json", "{\"image_mean\": \"imagenet\"}"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("preprocessor_config.json", "image_mean", "--no-metadata");
  }
}
