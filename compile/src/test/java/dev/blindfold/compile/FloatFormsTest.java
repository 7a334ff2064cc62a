package dev.blindfold.compile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import dev.blindfold.client.Classifier;
import dev.blindfold.compile.mpc.Sharing;
import dev.blindfold.compile.onnx.GraphBuilder;
import dev.blindfold.compile.onnx.Protos;
import dev.blindfold.core.DataType;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.LayerCost;
import dev.blindfold.core.model.OutputKind;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that are not plain floats have their layers offloaded, and keep their answers. */
class FloatFormsTest {
  private static final Image IMAGE = TestNetwork.noise(1, 1, 4, 4);

  @TempDir Path folder;
  private final TestNetwork net = new TestNetwork(1, 1, 4, 4);
  private final GraphBuilder onnx = net.onnx;
  private final Random random = new Random(3);

  private String bytes(int... shape) {
    TensorData tensor = TensorData.allocate(DataType.INT8, shape);
    random.nextBytes(tensor.bytes().array());
    return onnx.constant(tensor);
  }

  private String zero(DataType type, int value) {
    TensorData tensor = TensorData.allocate(type);
    tensor.bytes().put((byte) value);
    return onnx.constant(tensor);
  }

  private String rounded(String x, float scale, int zeroPoint) {
    String step = net.scalar(scale);
    String zero = zero(DataType.UINT8, zeroPoint);
    return onnx.node("DequantizeLinear", onnx.node("QuantizeLinear", x, step, zero), step, zero);
  }

  private String cast(String x, int type) {
    return onnx.node("Cast", Map.of("to", type), x);
  }

  private ClientFolder assertOffloads(String output, int layers) {
    ClientFolder model = net.imported(output, TestNetwork.ALL, folder);
    assertThat(model.manifest().layers())
        .allMatch(LayerCost::onServer)
        .hasSizeGreaterThanOrEqualTo(layers);
    TestNetwork.assertAgrees(model, folder, 0.02f, IMAGE);
    return model;
  }

  private void assertBothSchemesRun(String output, int layers) {
    assertOffloads(output, layers);
    try (ImportedModel model =
        new ImportedModel(
            folder.resolve("network.onnx"), ImportOptions.of(new Sharing(List.of())))) {
      TestNetwork.assertAgrees(model.write(folder.resolve("mpc")), folder, 0.02f, IMAGE);
    }
  }

  @Test
  void aQdqRangeStandsForItsRelu() {
    String scales = net.constant(new float[] {0.004f, 0.008f}, 2);
    String kernel = onnx.node("DequantizeLinear", Map.of("axis", 0), bytes(2, 1, 3, 3), scales);
    String hidden = rounded(onnx.node("Conv", rounded(net.input, 1 / 255f, 0), kernel), 0.01f, 0);
    String logits = rounded(net.dense(onnx.node("Flatten", hidden), 8, 3), 0.02f, 128);
    assertBothSchemesRun(rounded(onnx.node("Softmax", logits), 1 / 256f, 0), 2);
  }

  @Test
  void integerOperatorsWithAScaleForEachChannel() {
    String step = net.scalar(1 / 255f);
    String coarse = net.scalar(0.02f);
    String none = zero(DataType.UINT8, 0);
    String middle = zero(DataType.UINT8, 128);
    String signed = zero(DataType.INT8, 0);
    String hidden =
        onnx.node(
            "QLinearConv",
            onnx.node("QuantizeLinear", net.input, step, none),
            step,
            none,
            bytes(2, 1, 3, 3),
            net.constant(new float[] {0.004f, 0.008f}, 2),
            signed,
            coarse,
            none,
            onnx.constant(TensorData.ofInts(new int[] {2}, new int[] {30_000, -9_000})));
    String logits =
        onnx.node(
            "QLinearMatMul",
            onnx.node("Flatten", hidden),
            coarse,
            none,
            bytes(8, 3),
            net.scalar(0.005f),
            signed,
            coarse,
            middle);
    assertBothSchemesRun(onnx.node("DequantizeLinear", logits, coarse, middle), 2);
  }

  @Test
  void dynamicQuantisationGivesWhatOnnxDefinesWhereX86WouldOverflow() {
    TensorData weights = TensorData.allocate(DataType.INT8, 16, 2);
    IntStream.range(0, 16).forEach(i -> weights.bytes().put(2 * i, (byte) 127));
    String x = onnx.node("DynamicQuantizeLinear", onnx.node("Flatten", net.input));
    String product = onnx.node("MatMulInteger", x, onnx.constant(weights), "zero");
    ModelProto.Builder network =
        net
            .build(
                onnx.node(
                    "Mul", cast(product, 1), onnx.node("Mul", "scale", net.scalar(1 / 1016f))))
            .toBuilder();
    network.getGraphBuilder().getNodeBuilder(1).addOutput("scale").addOutput("zero");
    byte[] white = new byte[16];
    Arrays.fill(white, (byte) 255);
    Image image = new Image(1, 4, 4, white);
    try (ImportedModel model =
            new ImportedModel(
                TestNetwork.save(network.build(), folder), ImportOptions.of(TestNetwork.ALL));
        Classifier classifier =
            Classifier.builder(model.write(folder.resolve("m")).folder()).notices(_ -> {}).open()) {
      assertThat(classifier.manifest().layers()).singleElement().matches(LayerCost::onServer);
      assertThat(classifier.classify(image).values())
          .containsExactly(new float[] {2, 0}, within(0.01f));
      assertThat(model.originalProbabilities(image)[0]).isCloseTo(0.881f, within(0.002f));
    }
  }

  @Test
  void roundingThatDecidesAnswersIsKept() {
    String steps = rounded(onnx.node("Flatten", net.input), 1, 0);
    String logits = onnx.node("Mul", net.dense(steps, 16, 3), net.scalar(5));
    assertOffloads(logits, 1);
  }

  @ParameterizedTest
  @ValueSource(ints = {TensorProto.DataType.FLOAT16_VALUE, TensorProto.DataType.DOUBLE_VALUE})
  void otherWidthsOfFloats(int type) {
    boolean half = type == TensorProto.DataType.FLOAT16_VALUE;
    TensorData kernel = TensorData.allocate(half ? DataType.FP16 : DataType.FP64, 3, 1, 4, 4);
    for (ByteBuffer out = kernel.bytes(); out.hasRemaining(); ) {
      float weight = random.nextFloat() - 0.5f;
      var _ = half ? out.putShort(Float.floatToFloat16(weight)) : out.putDouble(weight);
    }
    ModelProto.Builder network =
        net
            .build(onnx.node("Flatten", onnx.node("Conv", net.input, onnx.constant(kernel))))
            .toBuilder();
    GraphProto.Builder graph = network.getGraphBuilder();
    Stream.of(graph.getInputBuilder(0), graph.getOutputBuilder(0))
        .forEach(end -> end.getTypeBuilder().getTensorTypeBuilder().setElemType(type));
    try (ImportedModel model =
        new ImportedModel(
            TestNetwork.save(network.build(), folder), ImportOptions.of(TestNetwork.ALL))) {
      ClientFolder written = model.write(folder.resolve("m"));
      assertThat(written.manifest().layers()).singleElement().matches(LayerCost::onServer);
      TestNetwork.assertAgrees(written, folder, 0.01f, IMAGE);
    }
  }

  @Test
  void signedBytesAtBothEndsStandForFloats() {
    String step = net.scalar(1 / 255f);
    String lowest = zero(DataType.INT8, -128);
    String x = onnx.node("Flatten", onnx.node("DequantizeLinear", net.input, step, lowest));
    String y = onnx.node("QuantizeLinear", onnx.node("Softmax", net.dense(x, 16, 3)), step, lowest);
    ModelProto.Builder network = net.build(y).toBuilder();
    GraphProto.Builder graph = network.getGraphBuilder();
    graph.removeNode(graph.getNodeCount() - 1).getOutputBuilder(0).setName(y);
    Stream.of(graph.getInputBuilder(0), graph.getOutputBuilder(0))
        .forEach(end ->
            end.getTypeBuilder()
                .getTensorTypeBuilder()
                .setElemType(TensorProto.DataType.INT8_VALUE));
    try (ImportedModel model =
        new ImportedModel(
            TestNetwork.save(network.build(), folder), ImportOptions.of(TestNetwork.ALL))) {
      ClientFolder written = model.write(folder.resolve("m"));
      assertThat(written.manifest().output()).isEqualTo(OutputKind.PROBABILITIES);
      TestNetwork.assertAgrees(written, folder, 0.01f, IMAGE);
    }
  }

  /** As PyTorch exports as_strided: the indices come out of a loop that carries a sequence. */
  @Test
  void aLoopOverSequencesThatIgnoresTheInputIsComputedOnce() {
    GraphProto body =
        GraphProto.newBuilder()
            .setName("body")
            .addInput(Protos.valueInfo("i", DataType.INT64))
            .addInput(Protos.valueInfo("go", DataType.BOOL))
            .addInput(ValueInfoProto.newBuilder().setName("list"))
            .addNode(Protos.node("Identity", Map.of(), "on", "go"))
            .addNode(Protos.node("SequenceInsert", Map.of(), "longer", "list", "i"))
            .addOutput(ValueInfoProto.newBuilder().setName("on"))
            .addOutput(ValueInfoProto.newBuilder().setName("longer"))
            .build();
    String empty = onnx.node("SequenceEmpty", Map.of("dtype", TensorProto.DataType.INT64_VALUE));
    String count = onnx.constant(Protos.longs("", 16).toBuilder().clearDims().build());
    String list = onnx.node("Loop", Map.of("body", body), count, "", empty);
    String indices = onnx.node("ConcatFromSequence", Map.of("axis", 0, "new_axis", 1), list);
    String strided = onnx.node("Gather", onnx.reshape(net.input, -1), onnx.reshape(indices, 1, 16));
    assertBothSchemesRun(net.dense(strided, 16, 3), 1);
  }
}
