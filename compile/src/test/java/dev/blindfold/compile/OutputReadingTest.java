package dev.blindfold.compile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import ai.onnx.proto.OnnxMl.ModelProto;
import dev.blindfold.compile.onnx.TracedGraph;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.model.ModelTask;
import dev.blindfold.core.model.OutputKind;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class OutputReadingTest {
  /** Builds an output from five logits. */
  interface Tail extends BiFunction<TestNetwork, String, String> {}

  @TempDir Path folder;

  private static ModelProto network(int outputs, Tail tail) {
    TestNetwork net = new TestNetwork(1, 16);
    ModelProto.Builder model =
        net.build(tail.apply(net, net.dense(net.input, 16, outputs))).toBuilder();
    model.getGraphBuilder().getOutputBuilder(0).clearType();
    model.getGraphBuilder().getNodeBuilderList().stream()
        .filter(node -> node.getOpType().equals("TopK"))
        .forEach(node -> node.addOutput("places"));
    return model.build();
  }

  private static OutputReading scores(int outputs, Tail tail) {
    return new OutputReading(new TracedGraph(network(outputs, tail)), null, 0);
  }

  private static String softmax(TestNetwork net, String x) {
    return net.onnx.node("Softmax", x);
  }

  private static String quantised(TestNetwork net, String x) {
    String step = net.scalar(1 / 64f);
    return net.onnx.node("DequantizeLinear", net.onnx.node("QuantizeLinear", x, step), step);
  }

  private static String floats(TestNetwork net, String x) {
    return net.onnx.node("Cast", Map.of("to", 1), x);
  }

  private static Arguments row(String name, int outputs, Object expected, Tail tail) {
    return Arguments.argumentSet(name, outputs, expected, tail);
  }

  static Stream<Arguments> readings() {
    return Stream.of(
        row(
            "quantised softmax",
            5,
            OutputKind.PROBABILITIES,
            (net, x) -> quantised(net, softmax(net, x))),
        row(
            "quantised sigmoid",
            1,
            OutputKind.BINARY_PROBABILITY,
            (net, x) -> quantised(net, net.onnx.node("Sigmoid", x))),
        row(
            "embedding",
            5,
            OutputKind.UNIT_VECTOR,
            (net, x) -> net.onnx.node("LpNormalization", x)),
        row("features", 5, OutputKind.VALUES, (net, x) -> net.onnx.node("Tanh", x)),
        row("a backbone", 64, OutputKind.VALUES, (net, x) -> net.onnx.node("Relu", x)),
        row("SqueezeNet", 10, OutputKind.LOGITS, (net, x) -> net.onnx.node("Relu", x)),
        row("count", 1, OutputKind.VALUES, (net, x) -> net.onnx.node("Softplus", x)),
        row(
            "sigmoids",
            5,
            OutputKind.LABEL_PROBABILITIES,
            (net, x) -> quantised(net, net.onnx.node("Sigmoid", x))),
        row("quantised logits", 5, OutputKind.LOGITS, OutputReadingTest::quantised),
        row(
            "spelled and quantised softmax",
            5,
            OutputKind.PROBABILITIES,
            (net, x) -> quantised(net, net.onnx.node("Exp", net.onnx.node("LogSoftmax", x)))),
        row(
            "spelled sigmoid",
            1,
            OutputKind.BINARY_PROBABILITY,
            (net, x) ->
                net.onnx.node(
                    "Reciprocal", net.onnx.node("Add", net.onnx.node("Exp", x), net.scalar(1)))),
        row(
            "clipped softmax",
            5,
            OutputKind.PROBABILITIES,
            (net, x) -> net.onnx.node("Clip", softmax(net, x), net.scalar(0.15f))),
        row(
            "one column of a softmax",
            2,
            OutputKind.BINARY_PROBABILITY,
            (net, x) ->
                net.onnx.node(
                    "Slice",
                    softmax(net, x),
                    net.onnx.longs(1),
                    net.onnx.longs(2),
                    net.onnx.longs(1))),
        row(
            "logarithm of a softmax",
            5,
            OutputKind.LOGITS,
            (net, x) -> net.onnx.node("Log", softmax(net, x))),
        row(
            "swish",
            5,
            OutputKind.LOGITS,
            (net, x) -> net.onnx.node("Mul", net.onnx.node("Sigmoid", x), x)),
        row(
            "logits less their largest",
            5,
            OutputKind.LOGITS,
            (net, x) -> net.onnx.node("Sub", x, net.onnx.node("ReduceMax", x))));
  }

  @ParameterizedTest
  @MethodSource("readings")
  void probabilitiesAreNotSquashedTwice(int outputs, OutputKind kind, Tail tail) {
    assertThat(scores(outputs, tail).kind()).isEqualTo(kind);
  }

  static Stream<Arguments> refusals() {
    return Stream.of(
        row(
            "top three",
            5,
            "from TopK",
            (net, x) -> net.onnx.node("TopK", softmax(net, x), net.onnx.longs(3))),
        row(
            "softmax of all, sorted",
            5,
            "from TopK",
            (net, x) -> softmax(net, net.onnx.node("TopK", x, net.onnx.longs(5)))),
        row("index", 5, "from ArgMax", (net, x) -> net.onnx.node("ArgMax", Map.of("axis", 1), x)),
        row(
            "index as a float",
            5,
            "from ArgMax",
            (net, x) -> floats(net, net.onnx.node("ArgMax", Map.of("axis", 1), x))),
        row(
            "confidence",
            5,
            "from ReduceMax",
            (net, x) -> net.onnx.node("ReduceMax", softmax(net, x))),
        row(
            "percentages",
            5,
            "--output softmax",
            (net, x) -> net.onnx.node("Mul", softmax(net, x), net.scalar(100))),
        row("one plain number", 1, "--task values if it is a quantity", (_, x) -> x));
  }

  @ParameterizedTest
  @MethodSource("refusals")
  void whatIsNoClassScoreIsRefused(int outputs, String words, Tail tail) {
    assertThatThrownBy(() -> scores(outputs, tail))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(words);
  }

  @Test
  void theTaskOrTheNamesSettleADoubt() {
    TracedGraph one = new TracedGraph(network(1, (_, x) -> x));
    assertThat(new OutputReading(one, ModelTask.VALUES, 0).kind()).isEqualTo(OutputKind.VALUES);
    assertThat(new OutputReading(one, ModelTask.CLASSES, 0).kind())
        .isEqualTo(OutputKind.BINARY_LOGIT);
    assertThat(new OutputReading(one, null, 2).kind()).isEqualTo(OutputKind.BINARY_LOGIT);
    assertThat(new OutputReading(one, ModelTask.LABELS, 0).kind())
        .isEqualTo(OutputKind.LABEL_LOGITS);
    TracedGraph sigmoids = new TracedGraph(network(5, (net, x) -> net.onnx.node("Sigmoid", x)));
    assertThat(new OutputReading(sigmoids, ModelTask.CLASSES, 0).kind())
        .isEqualTo(OutputKind.PROBABILITIES);
  }

  @Test
  void whatMayBeNoneIsRemarkedOn() {
    assertThat(scores(5, (_, x) -> x).doubt()).get().asString().contains("--task values");
    assertThat(scores(5, (net, x) -> net.onnx.node("Sigmoid", x)).doubt())
        .get()
        .asString()
        .contains("several labels");
    assertThat(scores(5, OutputReadingTest::softmax).doubt()).isEmpty();
  }

  @Test
  void theAdvisedOutputGivesTheClasses() {
    Path file =
        TestNetwork.save(
            network(5, (net, x) -> net.onnx.node("TopK", softmax(net, x), net.onnx.longs(3))),
            folder);
    ImportOptions plain = ImportOptions.of(TestNetwork.ALL);
    String advised =
        catchThrowable(() -> new ImportedModel(file, plain))
            .getMessage()
            .replaceFirst(".*--output ", "");
    try (ImportedModel model =
        new ImportedModel(
            file,
            new ImportOptions(
                null,
                plain.mean(),
                plain.std(),
                false,
                plain.resize(),
                List.of(),
                null,
                advised,
                null,
                false,
                true,
                TestNetwork.ALL))) {
      assertThat(model.write(folder.resolve("model")).manifest().classes()).hasSize(5);
    }
  }
}
