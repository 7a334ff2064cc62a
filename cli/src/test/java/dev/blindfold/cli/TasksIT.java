package dev.blindfold.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.blindfold.client.Classifier;
import dev.blindfold.compile.ImportOptions;
import dev.blindfold.compile.ImportedModel;
import dev.blindfold.compile.onnx.GraphBuilder;
import dev.blindfold.compile.pad.Placement;
import dev.blindfold.core.DataType;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.model.ModelTask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Labels and values, from import to eval, on 2×2 images whose pixels are the network's outputs. */
class TasksIT {
  @TempDir Path folder;

  /** Imports {@code 10 × pixels - 5}, cut to its first outputs, with this operator after it. */
  private Path imported(int outputs, String last, ModelTask task) {
    GraphBuilder onnx = new GraphBuilder();
    String x = onnx.node("Flatten", onnx.input("x", DataType.FP32, 1, 1, 2, 2));
    float[] weights = new float[4 * outputs];
    IntStream.range(0, outputs).forEach(i -> weights[i * outputs + i] = 10);
    String y =
        onnx.node(
            "Gemm",
            x,
            onnx.constant(TensorData.ofFloats(new int[] {4, outputs}, weights)),
            onnx.constant(TensorData.ofFloats(new int[] {1}, new float[] {-5})));
    Path file = folder.resolve("net.onnx");
    SafeFiles.replace(
        file, onnx.build(onnx.node(last, y), DataType.FP32, 1, outputs).toByteArray());
    try (ImportedModel model =
        new ImportedModel(
            file, ImportOptions.of(new Placement(Placement.Offload.ALL, null)).withTask(task))) {
      model.write(folder.resolve("model"));
    }
    return folder.resolve("model");
  }

  private Path image(String label, int... pixels) throws IOException {
    byte[] bytes = new byte[4];
    IntStream.range(0, pixels.length).forEach(i -> bytes[i] = (byte) pixels[i]);
    Path file =
        Files.createDirectories(folder.resolve("data/" + label)).resolve(pixels[0] + ".png");
    return Files.write(file, new Image(1, 2, 2, bytes).png());
  }

  private JsonNode eval(Path model) {
    return Run.of("eval", model, "--data", folder.resolve("data"), "--json").json();
  }

  @Test
  void aRegressionIsNeverAClass() throws IOException {
    Path model = imported(1, "Identity", ModelTask.VALUES);
    Path white = image("4.5", 255);
    image("-5", 0);
    JsonNode answer = Run.of("predict", model, white, "--json").json().get(0);
    assertThat(answer.propertyNames()).containsExactly("input", "values");
    assertThat(answer.get("values").get(0).asDouble()).isCloseTo(5, within(0.01));
    assertThat(Run.of("predict", model, white, "--csv").out()).startsWith("input,value\r\n");
    Run.of("predict", model, white, "--top", 2).assertFails(2, "gives values");
    assertThat(eval(model).get("mae").asDouble()).isCloseTo(0.25, within(0.01));
    try (Classifier classifier = Classifier.builder(model).notices(_ -> {}).open()) {
      assertThatThrownBy(classifier.classify(white)::label).hasMessageContaining("values()");
    }
    image("tall", 9);
    Run.of("eval", model, "--data", folder.resolve("data"))
        .assertFails(2, "must be a plain number");
  }

  @Test
  void logitsOfSeveralLabels() throws IOException {
    Path model = imported(3, "Identity", ModelTask.LABELS);
    Path two = image("0+2", 200, 0, 255);
    Path none = image("none", 0);
    image("1", 255, 255);
    assertThat(Run.of("predict", model, two, none).out().lines())
        .containsExactly(two + "\t2\t99.33%\t0\t94.50%", none + "\t(no label)");
    assertThat(Run.of("predict", model, two, "--json").json().get(0).get("labels"))
        .map(JsonNode::asString)
        .containsExactly("0", "2");
    JsonNode scores = eval(model);
    assertThat(scores.get("precision").asDouble()).isEqualTo(0.75);
    assertThat(scores.get("recall").asDouble()).isEqualTo(1);
    assertThat(scores.has("accuracy")).isFalse();
  }

  @Test
  void anEmbeddingIsScoredByItsNeighbours() throws IOException {
    Path model = imported(4, "LpNormalization", null);
    image("left", 255, 0, 255, 0);
    image("left", 230, 9, 240, 0);
    image("right", 0, 255, 0, 255);
    image("right", 20, 240, 0, 250);
    assertThat(Run.of("inspect", model, "--json").json().get("task").asString())
        .isEqualTo("values");
    assertThat(eval(model).get("nearest_neighbour_accuracy").asDouble()).isEqualTo(1);
  }

  @Test
  void anAuditOfARegressionAttacksItsQuartiles() throws IOException {
    Path model = imported(1, "Identity", ModelTask.VALUES);
    for (int i = 0; i < 120; i++) {
      image(Integer.toString(i / 2), i, 2 * i);
    }
    JsonNode report =
        Run.of(
                "audit",
                model,
                "--data",
                folder.resolve("data"),
                "--out",
                folder.resolve("report"),
                "--only",
                "linear-decoder",
                "--json")
            .json();
    assertThat(report.get("scheme").asString()).isEqualTo("pad");
    assertThat(report.get("accuracy").isNull()).isTrue();
    assertThat(report.get("scored").toString()).contains("quartiles");
  }
}
