package dev.blindfold.compile.mpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import ai.onnx.proto.OnnxMl.ModelProto;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.blindfold.client.Classifier;
import dev.blindfold.client.Prediction;
import dev.blindfold.client.internal.mpc.MpcPlan;
import dev.blindfold.compile.ImportOptions;
import dev.blindfold.compile.ImportTarget;
import dev.blindfold.compile.ImportedModel;
import dev.blindfold.compile.ModelWriter;
import dev.blindfold.compile.TestNetwork;
import dev.blindfold.compile.onnx.TracedGraph;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Json;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.core.mpc.Gate;
import dev.blindfold.core.mpc.Operation;
import dev.blindfold.core.mpc.Periodic;
import dev.blindfold.core.mpc.Program;
import dev.blindfold.runtime.LocalBackend;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds each network, run on shares by three roles, to ONNX Runtime. */
class SharingIT {
  @TempDir Path folder;

  private ClientFolder assertImports(ModelProto network) {
    // One attempt, so that the import's own second try hides nothing.
    ImportTarget once =
        new ImportTarget() {
          @JsonProperty
          @SuppressWarnings("unused") // The manifest records a target's fields.
          final int attempts = 1;

          @Override
          public ModelWriter compile(TracedGraph graph, Preprocessing input) {
            return new Sharing(List.of()).compile(graph, input);
          }
        };
    try (ImportedModel model =
        new ImportedModel(TestNetwork.save(network, folder), ImportOptions.of(once))) {
      ClientFolder written = model.write(folder.resolve("model"));
      Preprocessing input = model.preprocessing();
      List<Image> images =
          IntStream.range(0, 3)
              .mapToObj(i -> TestNetwork.noise(i, input.channels(), input.height(), input.width()))
              .toList();
      try (Classifier classifier = Classifier.builder(written.folder()).open()) {
        List<Prediction> answers = classifier.classify(images);
        for (int i = 0; i < images.size(); i++) {
          assertThat(answers.get(i).probabilities())
              .containsExactly(model.originalProbabilities(images.get(i)), within(0.02f));
        }
      }
      return written;
    }
  }

  private static Program program(ClientFolder model) {
    return Json.read(model.serverHalf().graph(GraphSpec.PROGRAM), Program.class, "the program");
  }

  private static String batchNorm(TestNetwork net, String x, int channels) {
    return net.onnx.node(
        "BatchNormalization",
        x,
        net.weights(channels),
        net.weights(channels),
        net.weights(channels),
        net.onnx.node("Exp", net.weights(channels)));
  }

  private static Map<String, Object> pool(int kernel, int stride, int pad, Object... more) {
    Map<String, Object> attributes =
        new HashMap<>(
            Map.of(
                "kernel_shape",
                new int[] {kernel, kernel},
                "strides",
                new int[] {stride, stride},
                "pads",
                new int[] {pad, pad, pad, pad}));
    for (int i = 0; i < more.length; i += 2) {
      attributes.put((String) more[i], more[i + 1]);
    }
    return attributes;
  }

  /** Each takes four channels of 8×8, and keeps four. */
  static Stream<Named<BiFunction<TestNetwork, String, String>>> blocks() {
    Map<String, BiFunction<TestNetwork, String, String>> all = new LinkedHashMap<>();
    all.put(
        "strides, dilation and groups",
        (net, x) ->
            net.onnx.node(
                "Conv",
                Map.of(
                    "group",
                    2,
                    "strides",
                    new int[] {2, 1},
                    "dilations",
                    new int[] {1, 2},
                    "pads",
                    new int[] {1, 0, 2, 2}),
                net.onnx.node("Relu", x),
                net.weights(4, 2, 3, 2)));
    all.put("two layers with nothing between", (net, x) -> net.conv(x, 4, 4));
    all.put(
        "ReLU6",
        (net, x) ->
            net.onnx.node(
                "Clip", net.onnx.node("Mul", x, net.scalar(6)), net.scalar(0), net.scalar(6)));
    all.put(
        "a clip on both sides of zero",
        (net, x) -> net.onnx.node("Clip", x, net.scalar(-0.5f), net.scalar(1)));
    all.put(
        "a clip far below the sum's reach",
        (net, x) ->
            net.onnx.node(
                "Clip",
                net.onnx.node("Mul", net.conv(net.onnx.node("Relu", x), 4, 4), net.scalar(8)),
                net.scalar(0),
                net.scalar(1)));
    all.put(
        "a max pool after a ReLU",
        (net, x) -> net.onnx.node("MaxPool", pool(2, 2, 0), net.onnx.node("Relu", x)));
    all.put(
        "a padded max pool of negative values",
        (net, x) ->
            net.onnx.node(
                "MaxPool", pool(3, 2, 1, "ceil_mode", 1), net.onnx.node("Sub", x, net.scalar(3))));
    all.put(
        "batch norm of either sign after a pool",
        (net, x) ->
            net.onnx.node("Relu", batchNorm(net, net.onnx.node("MaxPool", pool(2, 2, 0), x), 4)));
    all.put(
        "a pool of what is read twice",
        (net, x) -> {
          String y = net.onnx.node("Relu", x);
          return net.onnx.node("Add", net.onnx.node("MaxPool", pool(3, 1, 1), y), y);
        });
    all.put(
        "an average without its padding",
        (net, x) -> net.conv(net.onnx.node("AveragePool", pool(3, 2, 1), x), 4, 4));
    all.put(
        "an average with its padding",
        (net, x) ->
            net.onnx.node(
                "AveragePool", pool(3, 2, 1, "count_include_pad", 1), net.onnx.node("Relu", x)));
    all.put(
        "a mean, and a global maximum",
        (net, x) ->
            net.onnx.node(
                "Add",
                net.onnx.node("ReduceMean", Map.of("axes", new int[] {2, -1}), x),
                net.onnx.node("GlobalMaxPool", x)));
    all.put(
        "a residual sum",
        (net, x) -> {
          String y = net.onnx.node("Relu", x);
          return net.onnx.node("Relu", net.onnx.node("Add", net.conv(y, 4, 4), y));
        });
    all.put(
        "a sum of two layers",
        (net, x) ->
            net.onnx.node(
                "Relu",
                net.onnx.node(
                    "Add",
                    net.conv(x, 4, 4),
                    net.onnx.node("Mul", net.conv(x, 4, 4), net.scalar(0.01f)))));
    all.put(
        "batch norm before a layer",
        (net, x) ->
            net.onnx.node("Add", net.conv(net.onnx.node("Relu", batchNorm(net, x, 4)), 4, 4), x));
    all.put(
        "concatenation",
        (net, x) ->
            net.conv(
                net.onnx.node("Concat", Map.of("axis", 1), net.onnx.node("Relu", x), net.input),
                7,
                4));
    all.put(
        "concatenation along the rows",
        (net, x) ->
            net.conv(
                net.onnx.node("Concat", Map.of("axis", 2), net.onnx.node("Relu", x), x), 4, 4));
    all.put(
        "channels last",
        (net, x) ->
            net.onnx.transpose(
                net.onnx.node(
                    "MatMul",
                    net.onnx.transpose(net.onnx.node("Relu", x), 0, 2, 3, 1),
                    net.weights(4, 4)),
                0,
                3,
                1,
                2));
    all.put(
        "a reshape across channels",
        (net, x) ->
            net.conv(
                net.onnx.node("MaxPool", pool(2, 2, 0), net.onnx.reshape(x, -1, 2, 16, 8)), 2, 4));
    for (String operator :
        List.of("Sigmoid", "Tanh", "Elu", "Softplus", "HardSigmoid", "LeakyRelu")) {
      all.put(
          operator, (net, x) -> net.onnx.node(operator, net.onnx.node("Mul", x, net.scalar(3))));
    }
    all.put(
        "a floor and a ceiling, as Max and Min",
        (net, x) ->
            net.onnx.node(
                "Add",
                net.onnx.node("Max", x, net.scalar(0)),
                net.onnx.node(
                    "Max", net.onnx.node("Min", net.conv(x, 4, 4), net.scalar(1)), net.scalar(0))));
    all.put("PReLU", (net, x) -> net.onnx.node("PRelu", x, net.weights(4, 1, 1)));
    all.put("SiLU", (net, x) -> net.onnx.node("Mul", x, net.onnx.node("Sigmoid", x)));
    all.put(
        "hard swish, written out",
        (net, x) ->
            net.onnx.node(
                "Div",
                net.onnx.node(
                    "Mul",
                    x,
                    net.onnx.node(
                        "Clip",
                        net.onnx.node("Add", x, net.scalar(3)),
                        net.scalar(0),
                        net.scalar(6))),
                net.scalar(6)));
    all.put(
        "GELU, beside its own input",
        (net, x) ->
            net.onnx.node(
                "Add",
                net.conv(
                    net.onnx.node(
                        "Mul",
                        net.onnx.node("Mul", x, net.scalar(0.5f)),
                        net.onnx.node(
                            "Add",
                            net.onnx.node("Erf", net.onnx.node("Div", x, net.scalar(1.4142135f))),
                            net.scalar(1))),
                    4,
                    4),
                x));
    all.put(
        "a curve after a pool of a ReLU",
        (net, x) ->
            net.onnx.node(
                "Tanh", net.onnx.node("MaxPool", pool(2, 2, 0), net.onnx.node("Relu", x))));
    all.put(
        "squeeze and excite",
        (net, x) -> {
          String y = net.onnx.node("Mul", net.onnx.node("HardSigmoid", x), x);
          return net.onnx.node(
              "Mul",
              net.onnx.node("Sigmoid", net.conv(net.onnx.node("GlobalAveragePool", y), 4, 4)),
              y);
        });
    all.put(
        "a product of two layers",
        (net, x) -> net.conv(net.onnx.node("Mul", net.conv(x, 4, 4), x), 4, 4));
    return all.entrySet().stream().map(block -> Named.of(block.getKey(), block.getValue()));
  }

  @ParameterizedTest
  @MethodSource("blocks")
  void aBlockGivesTheOriginalsAnswerAndKeepsItsBounds(
      BiFunction<TestNetwork, String, String> block) {
    TestNetwork net = new TestNetwork(-1, 3, 8, 8);
    ClientFolder model =
        assertImports(net.build(net.head(block.apply(net, net.conv(net.input, 3, 4)), 4)));
    assertThat(model.manifest().files())
        .as("the device holds no weights")
        .containsOnlyKeys(MpcPlan.FILE);
    assertThat(worstCase(model)).isLessThan(Gate.LIMIT);
  }

  /**
   * The largest size of any value, by intervals over the program as it was written. Each layer's
   * weights are read back from its graph, and each of its outputs meets its own worst input.
   */
  private static long worstCase(ClientFolder model) {
    Program program = program(model);
    int[] sizes = program.sizes();
    long[][][] values = new long[sizes.length][2][];
    long largest = 0;
    try (LocalBackend layers = new LocalBackend(model.serverHalf()::graph, 1)) {
      for (int at = 0; at < program.steps().size(); at++) {
        Operation step = program.steps().get(at);
        long[][] x = values[step.inputs()[0]];
        long[][] y = new long[2][sizes[at + 1]];
        values[at + 1] = y;
        switch (step) {
          case Operation.Clamp clamp -> Arrays.fill(y[1], 1L << clamp.bits());
          case Operation.Negative _, Operation.Sparse _, Operation.Paths _ ->
              throw new AssertionError("only trees have " + step);
          case Operation.Shift shift -> {
            Arrays.setAll(y[0], i -> x[0][i] >> shift.cut());
            Arrays.setAll(y[1], i -> Math.ceilDiv(x[1][i], 1 << shift.cut()));
          }
          case Operation.Product product -> {
            long[][] other = values[product.inputs()[1]];
            for (int i = 0; i < y[0].length; i++) {
              LongSummaryStatistics corners =
                  LongStream.of(
                          x[0][i] * other[0][i],
                          x[0][i] * other[1][i],
                          x[1][i] * other[0][i],
                          x[1][i] * other[1][i])
                      .summaryStatistics();
              y[0][i] = corners.getMin();
              y[1][i] = corners.getMax();
            }
          }
          case Operation.Spline spline -> {
            assertThat(x[0]).containsOnly(0);
            assertThat(x[1]).containsOnly(1L << spline.bits());
            Arrays.fill(y[0], Long.MAX_VALUE);
            Arrays.fill(y[1], Long.MIN_VALUE);
            for (int knot = 0; knot < spline.heights().length; knot++) {
              long rise = Math.abs((long) spline.slopes()[knot]) << spline.bits();
              Arrays.fill(y[0], Math.min(y[0][0], spline.heights()[knot] - rise));
              Arrays.fill(y[1], Math.max(y[1][0], spline.heights()[knot] + rise));
            }
          }
          case Operation.Linear layer -> {
            int count = x[0].length;
            int[] weights =
                layers
                    .run(
                        layer.graph().name(),
                        TensorData.ofInts(
                            new int[] {count, count},
                            IntStream.range(0, count * count)
                                .map(i -> i / count == i % count ? 1 : 0)
                                .toArray()))
                    .ints();
            for (int i = 0; i < weights.length; i++) {
              addProduct(y, i % y[0].length, weights[i], x, i / y[0].length);
            }
          }
          case Operation.Combine sum -> {
            for (int i = 0; i < y[0].length; i++) {
              y[0][i] = y[1][i] = at(sum.bias(), i);
              for (int term = 0; term < sum.inputs().length; term++) {
                addProduct(y, i, at(sum.factors().get(term), i), values[sum.inputs()[term]], i);
              }
            }
          }
          case Operation.SumPool pool -> {
            int[] sources = pool.window().sources();
            for (int i = 0; i < y[0].length * pool.window().taps(); i++) {
              int source = sources[i % sources.length];
              addProduct(
                  y,
                  i / pool.window().taps(),
                  source < 0 ? 0 : 1,
                  x,
                  i / sources.length * pool.window().inputs() + Math.max(0, source));
            }
          }
          case Operation.MaxPool pool -> {
            int[] sources = pool.window().sources();
            Arrays.fill(y[0], Long.MIN_VALUE);
            Arrays.fill(y[1], Long.MIN_VALUE);
            for (int i = 0; i < 2 * y[0].length * pool.window().taps(); i++) {
              int tap = i / 2;
              if (sources[tap % sources.length] >= 0) {
                y[i % 2][tap / pool.window().taps()] =
                    Math.max(
                        y[i % 2][tap / pool.window().taps()],
                        x[i % 2][
                            tap / sources.length * pool.window().inputs()
                                + sources[tap % sources.length]]);
              }
            }
          }
          case Operation.Move move ->
              Arrays.setAll(
                  y, end -> Arrays.stream(move.sources()).mapToLong(i -> x[end][i]).toArray());
          case Operation.Concat join ->
              Arrays.setAll(
                  y,
                  end ->
                      IntStream.range(0, join.parts())
                          .boxed()
                          .flatMapToLong(part ->
                              Arrays.stream(join.inputs())
                                  .boxed()
                                  .flatMapToLong(input ->
                                      Arrays.stream(
                                          values[input][end],
                                          part * sizes[input] / join.parts(),
                                          (part + 1) * sizes[input] / join.parts())))
                          .toArray());
        }
        largest =
            Math.max(
                largest,
                Arrays.stream(y).flatMapToLong(Arrays::stream).map(Math::abs).max().orElseThrow());
      }
    }
    return largest;
  }

  private static long at(Periodic numbers, int i) {
    return numbers.values()[i / numbers.run() % numbers.values().length];
  }

  private static void addProduct(long[][] y, int to, long factor, long[][] x, int from) {
    y[0][to] += Math.min(factor * x[0][from], factor * x[1][from]);
    y[1][to] += Math.max(factor * x[0][from], factor * x[1][from]);
  }

  @Test
  void aHeavyLayersSecondPassIsShiftedAndKeepsItsBounds() {
    TestNetwork net = new TestNetwork(-1, 3, 2, 2);
    String depthwise =
        net.onnx.node("Conv", Map.of("group", 3), net.input, net.weights(3, 1, 1, 1));
    String wide = net.onnx.node("Relu", net.conv(depthwise, 3, 256));
    ClientFolder model =
        assertImports(net.build(net.head(net.onnx.node("Relu", net.conv(wide, 256, 4)), 4)));
    assertThat(program(model).steps()).hasAtLeastOneElementOfType(Operation.Shift.class);
    assertThat(worstCase(model)).isLessThan(Gate.LIMIT);
  }

  /** A white image meets weights of one sign, which is the worst case itself. */
  @Test
  void theHeaviestLayerComesNearTheBoundAndStaysRight() {
    TestNetwork net = new TestNetwork(-1, 1, 40, 40);
    float[] weights = new float[2 * 1600];
    IntStream.range(0, weights.length).forEach(i -> weights[i] = (i < 1600 ? 1 : -1) / 1600f);
    String sums =
        net.onnx.node(
            "Gemm",
            Map.of("transB", 1),
            net.onnx.node("Flatten", net.input),
            net.onnx.constant(TensorData.ofFloats(new int[] {2, 1600}, weights)));
    ClientFolder model = assertImports(net.build(net.onnx.node("Relu", sums)));
    assertThat(worstCase(model)).isBetween(Gate.LIMIT / 4L, Gate.LIMIT - 1L);
    try (Classifier classifier = Classifier.builder(model.folder()).open()) {
      assertThat(classifier.classify(new Image(1, 1, 1, new byte[] {-1})).confidence())
          .isCloseTo(Math.E / (1 + Math.E), within(0.005));
    }
  }

  @ParameterizedTest
  @CsvSource({"Softmax,3", "LogSoftmax,3", "Sigmoid,3", "Sigmoid,1", "Identity,3"})
  void theDeviceDoesTheLastOperator(String last, int outputs) {
    TestNetwork net = new TestNetwork(-1, 4, 4, 3);
    assertThat(
            program(
                    assertImports(
                        net.build(
                            net.onnx.node(
                                last,
                                net.dense(net.onnx.node("Flatten", net.input), 48, outputs)))))
                .layers())
        .hasSize(1);
  }

  @Test
  void aPoolComesBeforeItsReluAndOneGateDoesTheRest() {
    TestNetwork net = new TestNetwork(-1, 1, 8, 8);
    String x =
        net.onnx.node("MaxPool", pool(2, 2, 0), net.onnx.node("Relu", net.conv(net.input, 1, 2)));
    assertThat(
            program(assertImports(net.build(net.dense(net.onnx.node("Flatten", x), 32, 3))))
                .gates(1))
        .extracting(Gate::count)
        .containsExactly(64, 64, 32, 32);
  }

  @Test
  void everyOtherOperatorIsNamedAtOnce() {
    TestNetwork net = new TestNetwork(-1, 3, 8, 8);
    String x = net.onnx.node("Sin", net.conv(net.input, 3, 4));
    assertThatThrownBy(() ->
            assertImports(
                net.build(
                    net.head(
                        net.onnx.node("Relu", net.onnx.node("Pow", net.onnx.node("Exp", x), x)),
                        4))))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("Exp, Pow, Sin", "--scheme pad")
        .hasMessageNotContaining("Relu");
    assertThat(folder.resolve("model")).doesNotExist();
  }
}
