package dev.blindfold.compile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ai.onnx.proto.OnnxMl.ModelProto;
import dev.blindfold.client.Classifier;
import dev.blindfold.compile.onnx.GraphBuilder;
import dev.blindfold.compile.onnx.Rehearsal;
import dev.blindfold.compile.pad.Placement;
import dev.blindfold.core.DataType;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.GraphSpec;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.UUID;

/** Builds small float networks with seeded weights, and imports them. */
public final class TestNetwork {
  public static final Placement ALL = new Placement(Placement.Offload.ALL, null);

  public final GraphBuilder onnx = new GraphBuilder();
  public final String input;
  private final Random random = new Random(8);

  public TestNetwork(int... inputShape) {
    input = onnx.input(GraphSpec.INPUT, DataType.FP32, inputShape);
  }

  public String weights(int... shape) {
    float[] values = new float[Shapes.size(shape)];
    double scale = Math.sqrt(2.0 * shape[0] / values.length);
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) (scale * random.nextGaussian());
    }
    return onnx.constant(TensorData.ofFloats(shape, values));
  }

  public String constant(float[] values, int... shape) {
    return onnx.constant(TensorData.ofFloats(shape, values));
  }

  /** Imports the network into a new folder under {@code parent}. */
  public ClientFolder imported(String output, ImportTarget target, Path parent) {
    try (ImportedModel model =
        new ImportedModel(
            save(build(output), parent),
            ImportOptions.of(target),
            Rehearsal.NONE,
            InputKind.IMAGES)) {
      return model.write(parent.resolve("model-" + UUID.randomUUID()));
    }
  }

  /** Holds {@code model} to what ONNX Runtime makes of the file that was last saved beside it. */
  public static void assertAgrees(
      ClientFolder model, Path parent, float tolerance, Image... images) {
    try (ImportedModel original =
            new ImportedModel(
                parent.resolve("network.onnx"),
                ImportOptions.of(ALL),
                Rehearsal.NONE,
                InputKind.IMAGES);
        Classifier classifier = Classifier.builder(model.folder()).notices(_ -> {}).open()) {
      for (Image image : images) {
        assertThat(classifier.classify(image).probabilities())
            .containsExactly(original.originalProbabilities(image), within(tolerance));
      }
    }
  }

  public String scalar(float value) {
    return onnx.constant(TensorData.ofFloats(new int[0], new float[] {value}));
  }

  /** A 3×3 convolution with a bias that keeps the size. */
  public String conv(String x, int inputs, int outputs) {
    return onnx.node(
        "Conv",
        Map.of("pads", new int[] {1, 1, 1, 1}),
        x,
        weights(outputs, inputs, 3, 3),
        weights(outputs));
  }

  public String dense(String x, int inputs, int outputs) {
    return onnx.node("Gemm", Map.of("transB", 1), x, weights(outputs, inputs), weights(outputs));
  }

  /** Averages each channel and maps them to three scores. */
  public String head(String x, int channels) {
    return dense(onnx.node("Flatten", onnx.node("GlobalAveragePool", x)), channels, 3);
  }

  /** The finished model, which leaves its output's shape unsaid. */
  public ModelProto build(String output) {
    ModelProto.Builder model = onnx.build(output, DataType.FP32).toBuilder();
    model
        .getGraphBuilder()
        .getOutputBuilder(0)
        .getTypeBuilder()
        .getTensorTypeBuilder()
        .clearShape();
    return model.build();
  }

  public static Path save(ModelProto model, Path folder) {
    Path file = folder.resolve("network.onnx");
    SafeFiles.replace(file, model.toByteArray());
    return file;
  }

  public static Image noise(int seed, int channels, int height, int width) {
    byte[] pixels = new byte[channels * height * width];
    new Random(seed).nextBytes(pixels);
    return new Image(channels, height, width, pixels);
  }
}
