package dev.blindfold.compile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.TensorShapeProto;
import com.google.protobuf.ByteString;
import dev.blindfold.client.Classifier;
import dev.blindfold.client.Prediction;
import dev.blindfold.client.internal.pad.PadPlan;
import dev.blindfold.client.internal.pad.Step;
import dev.blindfold.compile.onnx.Rehearsal;
import dev.blindfold.compile.pad.Placement;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.DataType;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.image.Resize;
import dev.blindfold.core.image.Size;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.core.model.LayerCost;
import dev.blindfold.core.model.Link;
import dev.blindfold.core.model.ModelTask;
import dev.blindfold.core.model.OutputKind;
import dev.blindfold.runtime.LocalBackend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds each imported network to ONNX Runtime's result for the file as it was exported. */
class ImportIT {
  @TempDir Path folder;

  private static ImportOptions options(Size size, String output) {
    return new ImportOptions(
        null,
        new double[] {0},
        new double[] {1},
        false,
        Resize.STRETCH,
        List.of(),
        size,
        output,
        null,
        false,
        true,
        TestNetwork.ALL);
  }

  private ClientFolder assertImports(ModelProto network) {
    return assertImports(TestNetwork.save(network, folder), ImportOptions.of(TestNetwork.ALL));
  }

  private ClientFolder assertImports(Path file, ImportOptions options) {
    try (ImportedModel model = new ImportedModel(file, options, Rehearsal.NONE, InputKind.IMAGES)) {
      ClientFolder written = model.write(folder.resolve("model"));
      Preprocessing input = model.preprocessing();
      List<Image> images =
          IntStream.range(0, 3)
              .mapToObj(i -> TestNetwork.noise(i, input.channels(), input.height(), input.width()))
              .toList();
      try (Classifier classifier =
          Classifier.builder(written.folder()).notices(notice -> {}).open()) {
        List<Prediction> answers = classifier.classify(images);
        for (int i = 0; i < images.size(); i++) {
          assertThat(
                  model.task() == ModelTask.VALUES
                      ? answers.get(i).values()
                      : answers.get(i).probabilities())
              .containsExactly(model.originalProbabilities(images.get(i)), within(0.015f));
        }
      }
      return written;
    }
  }

  private static List<Step.Fragment> fragments(ClientFolder model) {
    return PadPlan.read(model).steps().stream()
        .filter(Step.Fragment.class::isInstance)
        .map(Step.Fragment.class::cast)
        .toList();
  }

  static Stream<Map<String, Object>> convolutions() {
    return Stream.of(
        Map.of(),
        Map.of("strides", new int[] {2, 3}),
        Map.of("dilations", new int[] {2, 1}),
        Map.of("pads", new int[] {0, 2, 3, 1}),
        Map.of("auto_pad", "SAME_UPPER", "strides", new int[] {2, 2}),
        Map.of("auto_pad", "SAME_LOWER"),
        Map.of("auto_pad", "VALID"),
        Map.of("group", 2, "strides", new int[] {2, 1}, "pads", new int[] {1, 0, 0, 2}),
        Map.of("group", 4, "dilations", new int[] {2, 2}));
  }

  @ParameterizedTest
  @MethodSource("convolutions")
  void everyKindOfConvolutionIsOffloaded(Map<String, Object> attributes) {
    TestNetwork net = new TestNetwork(-1, 3, 9, 8);
    String x =
        net.onnx.node(
            "Conv",
            attributes,
            net.conv(net.input, 3, 4),
            net.weights(8, 4 / (int) attributes.getOrDefault("group", 1), 3, 2));
    assertThat(
            PadPlan.read(assertImports(net.build(net.head(net.onnx.node("Relu", x), 8)))).layers())
        .hasSize(3);
  }

  @Test
  void poolingWithPaddingAndCeilingIsOurOwnKernel() {
    TestNetwork net = new TestNetwork(1, 1, 8, 8);
    String x = net.onnx.node("Clip", net.conv(net.input, 1, 2), net.scalar(-0.5f), net.scalar(1));
    x =
        net.onnx.node(
            "MaxPool",
            Map.of(
                "kernel_shape",
                new int[] {3, 3},
                "strides",
                new int[] {2, 2},
                "pads",
                new int[] {1, 1, 1, 1},
                "ceil_mode",
                1),
            x);
    assertThat(fragments(assertImports(net.build(net.dense(net.onnx.reshape(x, 1, 50), 50, 3)))))
        .isEmpty();
  }

  @Test
  void concatenationAndBatchNormAfterADenseLayer() {
    TestNetwork net = new TestNetwork(-1, 3, 6, 6);
    String joined =
        net.onnx.node("Concat", Map.of("axis", 1), net.conv(net.input, 3, 2), net.input);
    String variance = net.onnx.constant(TensorData.ofFloats(new int[] {3}, new float[] {2, 3, 4}));
    String scores =
        net.onnx.node(
            "BatchNormalization",
            net.head(net.conv(joined, 5, 4), 4),
            net.weights(3),
            net.weights(3),
            net.weights(3),
            variance);
    assertThat(fragments(assertImports(net.build(scores))))
        .hasSize(2)
        .allMatch(Step.Fragment::batched);
  }

  @Test
  void aDenseLayerOverManyRowsAndValuesThatAreNotFloats() {
    TestNetwork net = new TestNetwork(1, 6, 6);
    String bright = net.onnx.node("Greater", net.input, net.scalar(0.5f));
    String mixed =
        net.onnx.node("MatMul", net.onnx.node("Cast", Map.of("to", 1), bright), net.weights(6, 6));
    String chosen = net.onnx.node("Where", bright, mixed, net.input);
    assertThat(
            PadPlan.read(
                    assertImports(net.build(net.dense(net.onnx.node("Flatten", chosen), 36, 3))))
                .values())
        .anyMatch(value -> value.type() == DataType.BOOL);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void aFixedBatchIsFreed(int batch) {
    TestNetwork net = new TestNetwork(batch, 1, 4, 4);
    String flat = net.onnx.reshape(net.onnx.node("Tanh", net.conv(net.input, 1, 2)), batch, 32);
    ClientFolder model = assertImports(net.build(net.dense(flat, 32, 3)));
    assertThat(fragments(model)).isNotEmpty().allMatch(Step.Fragment::batched);
    assertThat(PadPlan.read(model).layers()).allMatch(layer -> layer.shape().copies() == 1);
  }

  @Test
  void aFragmentThatWouldMixTheBatchIsLooped() {
    TestNetwork net = new TestNetwork(1, 1, 4, 4);
    String x = net.conv(net.input, 1, 2);
    String centred = net.onnx.node("Sub", x, net.onnx.node("ReduceMean", x));
    assertThat(fragments(assertImports(net.build(net.head(centred, 2)))))
        .isNotEmpty()
        .noneMatch(Step.Fragment::batched);
  }

  @Test
  void aBatchThatCannotBeFreedIsFilledWithCopies() {
    TestNetwork net = new TestNetwork(2, 1, 4, 4);
    String x =
        net.onnx.node(
            "Add",
            net.onnx.node("Tanh", net.conv(net.input, 1, 2)),
            net.onnx.constant(TensorData.allocate(DataType.FP32, 2, 2, 4, 4)));
    assertThat(PadPlan.read(assertImports(net.build(net.head(x, 2)))).layers())
        .allMatch(layer -> layer.shape().copies() == 2);
  }

  @Test
  void aKerasStyleModelGivesItsOwnProbabilityFromAPng() {
    TestNetwork net = new TestNetwork(-1, 5, 7, 3);
    String x =
        net.onnx.transpose(net.onnx.node("Mul", net.input, net.scalar(1f / 255)), 0, 3, 1, 2);
    x =
        net.onnx.node(
            "Flatten", net.onnx.transpose(net.onnx.node("Relu", net.conv(x, 3, 2)), 0, 2, 3, 1));
    ModelProto network = net.build(net.onnx.node("Sigmoid", net.dense(x, 70, 1)));
    ClientFolder model = assertImports(network);

    Image image = TestNetwork.noise(9, 3, 5, 7);
    float[] channelsLast = new float[105];
    for (int i = 0; i < 105; i++) {
      channelsLast[i] = image.pixels()[i % 3 * 35 + i / 3] & 0xff;
    }
    SafeFiles.replace(folder.resolve("image.png"), image.png());
    try (LocalBackend runtime = new LocalBackend(name -> network.toByteArray());
        Classifier classifier = Classifier.builder(model.folder()).open()) {
      float own =
          runtime.run("keras", TensorData.ofFloats(new int[] {1, 5, 7, 3}, channelsLast))
              .floats()[0];
      assertThat(classifier.classify(folder.resolve("image.png")).probabilities())
          .containsExactly(new float[] {1 - own, own}, within(0.005f));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "Identity,3,LOGITS",
    "LogSoftmax,3,LOGITS",
    "Softmax,3,PROBABILITIES",
    "Sigmoid,3,LABEL_PROBABILITIES",
    "LpNormalization,3,UNIT_VECTOR",
    "Sigmoid,1,BINARY_PROBABILITY"
  })
  void theOutputsMeaningIsRecognised(String last, int outputs, OutputKind kind) {
    TestNetwork net = new TestNetwork(-1, 16);
    assertThat(
            assertImports(net.build(net.onnx.node(last, net.dense(net.input, 16, outputs))))
                .manifest()
                .output())
        .isEqualTo(kind);
  }

  @Test
  void anOpenSizeAndAnInnerOutputCanBeChosen() {
    TestNetwork net = new TestNetwork(-1, 3, 1, 1);
    ModelProto.Builder network = net.build(net.head(net.conv(net.input, 3, 2), 2)).toBuilder();
    TensorShapeProto.Builder shape =
        network
            .getGraphBuilder()
            .getInputBuilder(0)
            .getTypeBuilder()
            .getTensorTypeBuilder()
            .getShapeBuilder();
    shape.getDimBuilder(2).setDimParam("height");
    shape.getDimBuilder(3).setDimParam("width");
    network
        .getGraphBuilder()
        .addOutputBuilder()
        .setName(network.getGraph().getNode(0).getOutput(0));
    assertThat(
            assertImports(
                    TestNetwork.save(network.build(), folder),
                    options(new Size(6, 5), GraphSpec.OUTPUT))
                .manifest()
                .preprocessing()
                .shape())
        .containsExactly(3, 5, 6);
  }

  @Test
  void everyProblemIsListedAtOnce() {
    TestNetwork net = new TestNetwork(-1, 3, -1, -1);
    ModelProto.Builder network =
        net
            .build(
                net.onnx.node(
                    "Frobnicate", net.onnx.node("Relu", net.onnx.node("Twiddle", net.input))))
            .toBuilder();
    network.getGraphBuilder().getNodeBuilder(0).setDomain("com.example");
    network.addOpsetImportBuilder().setDomain("com.example").setVersion(1);
    network.getGraphBuilder().addOutputBuilder().setName("extra");
    assertThatThrownBy(() -> assertImports(network.build()))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("Frobnicate", "com.example.Twiddle", "--size", "--output")
        .hasMessageNotContaining("Relu");
    assertThat(folder.resolve("model")).doesNotExist();
  }

  @Test
  void aSegmenterIsNotAClassifier() {
    TestNetwork net = new TestNetwork(1, 1, 4, 4);
    assertThatThrownBy(() -> assertImports(net.build(net.conv(net.input, 1, 2))))
        .hasMessageContaining("one float score for each class");
  }

  @ParameterizedTest
  @CsvSource({
    "model.pt,torch.onnx.export",
    "model.keras,format=\"onnx\"",
    "model.H5,format=\"onnx\""
  })
  void aFrameworksOwnFileIsRefusedWithItsExportCommand(String name, String command) {
    assertThatThrownBy(() -> assertImports(folder.resolve(name), options(null, null)))
        .hasMessageContaining(command);
  }

  private Path withSideFile(String location) throws IOException {
    TestNetwork net = new TestNetwork(-1, 16);
    ModelProto.Builder network = net.build(net.dense(net.input, 16, 3)).toBuilder();
    TensorProto.Builder weights = network.getGraphBuilder().getInitializerBuilder(0);
    Path inner = Files.createDirectories(folder.resolve("export"));
    Files.write(
        inner.resolve(location),
        ByteString.copyFromUtf8("skip").concat(weights.getRawData()).toByteArray());
    weights.clearRawData().setDataLocation(TensorProto.DataLocation.EXTERNAL);
    weights.addExternalDataBuilder().setKey("location").setValue(location);
    weights.addExternalDataBuilder().setKey("offset").setValue("4");
    return TestNetwork.save(network.build(), inner);
  }

  @Test
  void weightsMayLieInASideFileButNotOutsideTheFolder() throws IOException {
    assertImports(withSideFile("weights.data"), options(null, null));
    Path escaping = withSideFile("../weights.data");
    assertThatThrownBy(() -> assertImports(escaping, options(null, null)))
        .hasMessageContaining("outside its folder");
  }

  @Test
  void autoOffloadsWideLayersOnlyAndNoneOverASlowLink() {
    TestNetwork net = new TestNetwork(-1, 3, 8, 8);
    Path file =
        TestNetwork.save(
            net.build(
                net.head(
                    net.conv(net.onnx.node("Relu", net.conv(net.input, 3, 256)), 256, 256), 256)),
            folder);
    assertThat(
            assertImports(file, ImportOptions.of(new Placement(Placement.Offload.AUTO, null)))
                .manifest()
                .layers())
        .extracting(LayerCost::onServer)
        .containsExactly(false, true, false);
    folder = folder.resolve("mobile");
    assertThat(
            assertImports(
                    file, ImportOptions.of(new Placement(Placement.Offload.AUTO, Link.MOBILE)))
                .manifest()
                .layers())
        .noneMatch(LayerCost::onServer);
  }
}
