package dev.blindfold.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import ai.onnx.proto.OnnxMl.AttributeProto;
import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import dev.blindfold.compile.ImportOptions;
import dev.blindfold.compile.ImportedModel;
import dev.blindfold.compile.onnx.GraphBuilder;
import dev.blindfold.compile.pad.Placement;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.testkit.Mutations;
import dev.blindfold.testkit.TestBudget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever the file, import ends with a model or with one line, and this process lives. */
class MalformedOnnxIT {
  private static final int TRIES = TestBudget.FUZZ_ITERATIONS;
  private static final long[] NUMBERS = {0, -1, 1, 2, 7, 1L << 31, Long.MIN_VALUE};

  @TempDir Path folder;

  private static String weights(GraphBuilder onnx, int... shape) {
    float[] values = new float[Shapes.size(shape)];
    IntStream.range(0, values.length).forEach(i -> values[i] = (float) Math.sin(i));
    return onnx.constant(TensorData.ofFloats(shape, values));
  }

  private static ModelProto network(Map<String, ?> conv, Map<String, ?> pool, int... kernel) {
    GraphBuilder onnx = new GraphBuilder();
    String x = onnx.input(GraphSpec.INPUT, DataType.FP32, 1, 1, 4, 4);
    x = onnx.node("Relu", onnx.node("Conv", conv, x, weights(onnx, kernel)));
    x = onnx.transpose(onnx.node("MaxPool", pool, x), 0, 2, 3, 1);
    x =
        onnx.node(
            "Gemm",
            Map.of("transB", 1),
            onnx.reshape(x, 1, 8),
            weights(onnx, 3, 8),
            weights(onnx, 3));
    return onnx.build(onnx.node("Softmax", Map.of("axis", 1), x), DataType.FP32, 1, 3);
  }

  private static Map<String, ?> window(int kernel, int stride, int pad) {
    return Map.of(
        "kernel_shape", new int[] {kernel, kernel},
        "strides", new int[] {stride, stride},
        "pads", new int[] {pad, pad, pad, pad});
  }

  private void assertRefused(ModelProto network, String... words) throws IOException {
    Run.of(
            "import",
            Files.write(folder.resolve("bad.onnx"), network.toByteArray()),
            "--out",
            folder.resolve("model"))
        .assertFails(2, words);
    assertThat(folder.toFile().list()).containsExactly("bad.onnx");
  }

  @Test
  void theNodeIsNamed() throws IOException {
    Map<String, ?> pool = window(2, 2, 0);
    assertRefused(network(window(3, 0, 1), pool, 2, 1, 3, 3), "conv_2", "strides [0, 0]");
    assertRefused(network(window(3, 1, -1), pool, 2, 1, 3, 3), "conv_2", "pads [-1,");
    assertRefused(network(window(3, 1, 1), window(2, 0, 0), 2, 1, 3, 3), "maxpool_4", "strides");
    assertRefused(network(window(3, 1, 1), window(2, 2, 2), 2, 1, 3, 3), "maxpool_4", "Pad should");
    assertRefused(network(Map.of(), pool, 2, 1, 3, 3, 3), "conv_2");
  }

  /** A graph that is still well-formed as a protocol buffer, so that it gets past the parser. */
  private static byte[] damaged(ModelProto whole, Random random) {
    ModelProto.Builder model = whole.toBuilder();
    GraphProto.Builder graph = model.getGraphBuilder();
    NodeProto.Builder node = graph.getNodeBuilder(random.nextInt(graph.getNodeCount()));
    NodeProto other = graph.getNode(random.nextInt(graph.getNodeCount()));
    TensorProto.Builder constant =
        graph.getInitializerBuilder(random.nextInt(graph.getInitializerCount()));
    long number = NUMBERS[random.nextInt(NUMBERS.length)];
    switch (random.nextInt(8)) {
      case 0 -> node.setOpType(other.getOpType());
      case 1 ->
          node.setInput(
              random.nextInt(node.getInputCount()), random.nextBoolean() ? other.getInput(0) : "");
      case 2 -> node.clearAttribute().addAllAttribute(other.getAttributeList());
      case 3 -> constant.setDims(0, number);
      case 4 -> constant.addDims(1);
      case 5 -> constant.setDataType(random.nextInt(12));
      default -> {
        if (node.getAttributeCount() > 0) {
          AttributeProto.Builder attribute =
              node.getAttributeBuilder(random.nextInt(node.getAttributeCount()));
          if (attribute.hasI()) {
            attribute.setI(number);
          } else {
            attribute.setInts(random.nextInt(attribute.getIntsCount()), number);
          }
        } else {
          node.clearOutput();
        }
      }
    }
    return model.build().toByteArray();
  }

  @Test
  void fuzzedGraphs() throws IOException {
    ModelProto whole = network(window(3, 1, 1), window(2, 2, 0), 2, 1, 3, 3);
    ImportOptions options = ImportOptions.of(new Placement(Placement.Offload.ALL, null));
    Random random = new Random(33);
    // One child serves until a graph kills it, which keeps this cheap.
    try (GraphTrial trial = new GraphTrial()) {
      for (int i = 0; i < TRIES / 2; i++) {
        byte[] bytes =
            i == 0
                ? whole.toByteArray()
                : i % 2 == 0
                    ? Mutations.ofBytes(whole.toByteArray(), random)
                    : damaged(whole, random);
        Path file = Files.write(folder.resolve("fuzzed.onnx"), bytes);
        Path out = folder.resolve("model" + i);
        Throwable failure =
            catchThrowable(() -> {
              try (ImportedModel model =
                  new ImportedModel(
                      file, options, (onnx, input) -> trial.require(file, onnx, input))) {
                model.write(out);
              }
            });
        Mutations.assertClear(failure, i);
        assertThat(failure == null || (failure instanceof BadInputException && !Files.exists(out)))
            .as("try %d: %s", i, failure)
            .isTrue();
        assertThat(i > 0 || failure == null).as("the whole file is imported: %s", failure).isTrue();
      }
    }
  }
}
