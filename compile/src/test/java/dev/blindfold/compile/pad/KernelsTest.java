package dev.blindfold.compile.pad;

import static org.assertj.core.api.Assertions.assertThat;

import ai.onnx.proto.OnnxMl.ModelProto;
import dev.blindfold.client.internal.pad.PadPlan;
import dev.blindfold.client.internal.pad.Step;
import dev.blindfold.compile.ImportTarget;
import dev.blindfold.compile.TestNetwork;
import dev.blindfold.compile.onnx.GraphBuilder;
import dev.blindfold.compile.split.Cut;
import dev.blindfold.core.cost.Costs;
import dev.blindfold.core.cost.OtherWork;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.LayerCost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the device computes itself, and that it computes what ONNX Runtime would. */
class KernelsTest {
  private static final Placement AUTO = new Placement(Placement.Offload.AUTO, null);

  @TempDir Path folder;

  /** After the first request. */
  private static List<String> leftToRuntime(ClientFolder model) throws IOException {
    List<String> operators = new ArrayList<>();
    for (Step step :
        PadPlan.read(model).steps().stream()
            .dropWhile(step -> !(step instanceof Step.Linear))
            .toList()) {
      if (step instanceof Step.Fragment fragment) {
        ModelProto.parseFrom(model.graph(fragment.graph()))
            .getGraph()
            .getNodeList()
            .forEach(node -> operators.add(node.getOpType()));
      }
    }
    return operators;
  }

  /** A layer this wide, and then narrow ones and other operators between all that has a kernel. */
  private ClientFolder mixed(int width) {
    TestNetwork net = new TestNetwork(-1, 3, 16, 16);
    GraphBuilder onnx = net.onnx;
    String wide = net.conv(onnx.node("Relu", net.conv(net.input, 3, width)), width, width);
    String first = onnx.node("Relu", net.conv(wide, width, 4));
    String x = onnx.node("Clip", onnx.node("Tanh", net.conv(first, 4, 4)), net.scalar(-0.2f));
    x = onnx.node("Sum", x, first, onnx.node("Max", net.scalar(0.3f), onnx.node("Sigmoid", x)));
    x = onnx.node("Add", onnx.node("Min", onnx.node("Elu", x), net.scalar(2)), first);
    x =
        onnx.node(
            "MaxPool", Map.of("kernel_shape", new int[] {2, 2}, "strides", new int[] {2, 2}), x);
    x = onnx.node("Relu", net.conv(x, 4, 4));
    String rows = onnx.node("ReduceMax", Map.of("axes", new int[] {-2}), onnx.node("Tanh", x));
    return net.imported(
        net.head(onnx.node("GlobalMaxPool", onnx.node("Neg", rows)), 4), AUTO, folder);
  }

  @Test
  void afterItsFirstRequestAModelLeavesNoComparisonOrSumToOnnxRuntime() throws IOException {
    ClientFolder model = mixed(256);
    assertThat(PadPlan.read(model).layers()).hasSize(1);
    assertThat(PadPlan.read(model).steps().get(1)).isInstanceOf(Step.Linear.class);
    assertThat(leftToRuntime(model))
        .contains("Conv", "Tanh")
        .noneMatch(operator -> operator.matches("Relu|Clip|Add|Sum|Min|.*Max.*"));
    TestNetwork.assertAgrees(model, folder, 0.01f, TestNetwork.noise(1, 3, 16, 16));
  }

  @Test
  void aLayerThatPaysAloneIsKeptIfTheWholeWouldSaveTooLittle() {
    TestNetwork net = new TestNetwork(-1, 3, 16, 16);
    String x = net.conv(net.onnx.node("Relu", net.conv(net.input, 3, 128)), 128, 128);
    for (int i = 0; i < 30; i++) {
      x = net.onnx.node("Relu", net.onnx.node("Tanh", x));
    }
    ClientFolder model = net.imported(net.head(x, 128), AUTO, folder);

    assertThat(model.manifest().layers())
        .anyMatch(layer -> Costs.offloaded(layer) < Costs.local(layer))
        .noneMatch(LayerCost::onServer);
    assertThat(OtherWork.of(model).operatorValues()).isGreaterThan(30 * 128 * 16 * 16);
  }

  @Test
  void aModelThatSendsNothingStaysInOnePiece() {
    assertThat(PadPlan.read(mixed(4)).steps()).singleElement().isInstanceOf(Step.Fragment.class);
  }

  /** Ten positions need a padding of -2 or -1 rows and -4 or -3 columns; twelve need -5 and -4. */
  @ParameterizedTest
  @CsvSource({
    "Conv,SAME_UPPER,1,1,10",
    "Conv,SAME_UPPER,2,4,12",
    "Conv,SAME_LOWER,2,1,10",
    "Conv,SAME_LOWER,1,4,12",
    "MaxPool,SAME_UPPER,1,1,10",
    "MaxPool,SAME_LOWER,2,1,12",
    "MaxPool,SAME_UPPER,3,2,10"
  })
  void samePaddingIsOnnxRuntimesWhereverALayerRuns(
      String operator, String mode, int kernel, int groupsOrDilation, int side) {
    TestNetwork net = new TestNetwork(1, 1, side, side);
    Map<String, Object> attributes =
        new HashMap<>(
            Map.of(
                "auto_pad",
                mode,
                "kernel_shape",
                new int[] {kernel, kernel},
                "strides",
                new int[] {side / 3, side / 2}));
    String x = net.conv(net.input, 1, 4);
    if (operator.equals("Conv")) {
      attributes.put("group", groupsOrDilation);
      x =
          net.onnx.node(
              operator, attributes, x, net.weights(4, 4 / groupsOrDilation, kernel, kernel));
    } else {
      attributes.put("dilations", new int[] {groupsOrDilation, groupsOrDilation});
      x = net.onnx.node(operator, attributes, x);
    }
    ClientFolder model = net.imported(net.onnx.node("Flatten", x), TestNetwork.ALL, folder);
    assertThat(PadPlan.read(model).steps()).noneMatch(Step.Fragment.class::isInstance);
    TestNetwork.assertAgrees(model, folder, 0.003f, TestNetwork.noise(1, 1, side, side));
  }

  @Test
  void everyGraphImportsOnlyTheOperatorSetsThatItUses() throws IOException {
    for (ImportTarget target : List.of(TestNetwork.ALL, new Cut(null, 0, null))) {
      TestNetwork net = new TestNetwork(-1, 3, 4, 4);
      net.imported(net.head(net.onnx.node("Tanh", net.conv(net.input, 3, 4)), 4), target, folder);
    }
    try (Stream<Path> files = Files.walk(folder)) {
      List<Path> graphs = files.filter(file -> file.toString().endsWith(".onnx")).toList();
      assertThat(graphs).hasSizeGreaterThan(8);
      for (Path graph : graphs) {
        assertThat(ModelProto.parseFrom(Files.readAllBytes(graph)).getOpsetImportList())
            .as("%s", graph)
            .singleElement()
            .matches(opset -> opset.getDomain().isEmpty());
      }
    }
  }
}
