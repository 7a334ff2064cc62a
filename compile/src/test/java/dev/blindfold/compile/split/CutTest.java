package dev.blindfold.compile.split;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.blindfold.client.Classifier;
import dev.blindfold.client.internal.split.SplitProtocol;
import dev.blindfold.compile.ImportOptions;
import dev.blindfold.compile.ImportedModel;
import dev.blindfold.compile.TestNetwork;
import dev.blindfold.core.Graphs;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.runtime.LocalBackend;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CutTest {
  @TempDir Path folder;

  /** Its batch is fixed, and a residual sum spans its second convolution. */
  private Path network() {
    TestNetwork net = new TestNetwork(1, 3, 8, 8);
    String first = net.onnx.node("Relu", net.conv(net.input, 3, 8));
    String sum = net.onnx.node("Add", net.onnx.node("Tanh", net.conv(first, 8, 8)), first);
    return TestNetwork.save(net.build(net.head(net.conv(sum, 8, 16), 16)), folder);
  }

  private ClientFolder write(Cut cut) {
    try (ImportedModel model = new ImportedModel(network(), ImportOptions.of(cut))) {
      return model.write(folder.resolve("model"));
    }
  }

  @Test
  void theServerTakesTheMeanAwaySoWithoutVarianceNothingChanges() {
    List<Image> images = List.of(TestNetwork.noise(1, 3, 8, 8), TestNetwork.noise(2, 3, 8, 8));
    try (ImportedModel original = new ImportedModel(network(), ImportOptions.of(TestNetwork.ALL));
        Classifier split = Classifier.builder(write(new Cut(null, 5, 0.0)).folder()).open()) {
      assertThat(split.classify(images).get(1).probabilities())
          .containsExactly(original.originalProbabilities(images.get(1)), within(1e-4f));
    }
  }

  @Test
  void theNoiseOnTheWireIsFreshAndHasItsMeanAndDeviation() {
    ClientFolder model = write(new Cut(null, 5, 2.0));
    Image image = TestNetwork.noise(1, 3, 8, 8);
    List<float[]> sent = new ArrayList<>();
    try (Graphs server = model.serverHalf().load();
        LocalBackend device = new LocalBackend(model::graph);
        Classifier classifier =
            Classifier.builder(model.folder())
                .acceptLeak()
                .backend((graph, input) -> {
                  sent.addAll(List.of(input.floatRows(input.shape()[0])));
                  return server.run(graph, input);
                })
                .open()) {
      for (int i = 0; i < 20; i++) {
        classifier.classify(List.of(image, image));
      }
      float[] clean =
          device
              .run(
                  SplitProtocol.HEAD,
                  TensorData.ofFloats(
                      new int[] {1, 3, 8, 8}, model.manifest().preprocessing().apply(image)))
              .floats();
      double[] noise =
          sent.stream()
              .flatMapToDouble(
                  row -> IntStream.range(0, row.length).mapToDouble(i -> row[i] - clean[i]))
              .toArray();
      assertThat(Arrays.stream(noise).average().orElseThrow()).isCloseTo(5, within(0.1));
      assertThat(
              Arrays.stream(noise).map(value -> (value - 5) * (value - 5)).average().orElseThrow())
          .isCloseTo(4, within(0.3));
      assertThat(sent.stream().map(Arrays::toString)).doesNotHaveDuplicates();
    }
  }

  @Test
  void aCutInsideAResidualSumIsToldWhereCutsCanBe() {
    assertThatThrownBy(() -> write(new Cut("tanh_8", 0, null)))
        .hasMessageMatching(".*cannot be cut at tanh_8; it can at .*relu_4, add_9.*");
    assertThat(write(new Cut("add_9", 0, null)).manifest().layers().get(0).multiplyAdds())
        .isEqualTo(64 * 9 * (3 * 8 + 8 * 8));
  }
}
