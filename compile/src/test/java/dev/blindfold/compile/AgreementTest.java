package dev.blindfold.compile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.blindfold.client.internal.pad.PadPlan;
import dev.blindfold.compile.linear.Precision;
import dev.blindfold.compile.onnx.TracedGraph;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.layer.LinearShape;
import dev.blindfold.core.layer.Window;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.LayerCost;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Networks that 8-bit weights would ruin get the original's answers, or no model. */
class AgreementTest {
  @TempDir Path folder;

  /** Class c is a bright quarter c of 16 pixels. The first pixel is black in all four. */
  private static final Image[] QUARTERS =
      IntStream.range(0, 4)
          .mapToObj(c -> {
            byte[] pixels = new byte[16];
            Arrays.fill(pixels, Math.max(1, 4 * c), 4 * c + 4, (byte) 255);
            return new Image(1, 4, 4, pixels);
          })
          .toArray(Image[]::new);

  private static float[] quarterWeights(IntToDoubleFunction extra) {
    float[] weights = new float[64];
    for (int i = 0; i < weights.length; i++) {
      weights[i] = (float) ((i % 16 / 4 == i / 16 ? 1 : 0) + extra.applyAsDouble(i));
    }
    return weights;
  }

  private static String dense(TestNetwork net, String x, float[] weights) {
    return net.onnx.node("Gemm", Map.of("transB", 1), x, net.constant(weights, 4, 16));
  }

  @ParameterizedTest
  @CsvSource({"0,1", "700,2", "1e13,0"})
  void aHugeWeightOnASilentPixelCostsRoundTripsAndNoAnswers(double outlier, int rounds) {
    TestNetwork net = new TestNetwork(1, 16);
    ClientFolder model =
        net.imported(
            dense(
                net,
                net.input,
                quarterWeights(i -> i % 16 > 0 ? 0 : i == 0 ? 2 * outlier : outlier)),
            TestNetwork.ALL,
            folder);
    assertThat(PadPlan.read(model).layers()).hasSize(rounds);
    TestNetwork.assertAgrees(model, folder, 0.01f, QUARTERS);
  }

  @Test
  void soDoesOneOnADeadChannel() {
    TestNetwork net = new TestNetwork(-1, 1, 4, 4);
    String channels =
        net.onnx.node(
            "Relu",
            net.onnx.node(
                "Conv", net.input, net.constant(new float[] {1, 0, 0.5f, 2}, 4, 1, 1, 1)));
    float[] weights = {0.3f, 500, 0.2f, 0.3f};
    String mixed =
        net.onnx.node("Relu", net.onnx.node("Conv", channels, net.constant(weights, 1, 4, 1, 1)));
    ClientFolder model =
        net.imported(
            dense(net, net.onnx.node("Flatten", mixed), quarterWeights(_ -> 0)),
            TestNetwork.ALL,
            folder);
    assertThat(model.manifest().layers())
        .extracting(LayerCost::name)
        .containsExactly("layer1", "layer2", "layer2-low", "layer3");
    TestNetwork.assertAgrees(model, folder, 0.01f, QUARTERS);
  }

  @Test
  void whatNoLayerShowsAloneIsFoundByComparingAndMended() {
    // Every class shares large weights, which look ordinary and cancel only in the softmax.
    double[] shared = new Random(3).doubles(16, -300, 300).toArray();
    float[] weights = quarterWeights(i -> shared[i % 16]);
    assertThat(Precision.needed(new LinearShape(1, 16, 4, 1, Window.POINT), weights))
        .isEqualTo(Precision.EIGHT_BITS);
    TestNetwork net = new TestNetwork(1, 16);
    ClientFolder model = net.imported(dense(net, net.input, weights), TestNetwork.ALL, folder);
    assertThat(PadPlan.read(model).layers()).hasSize(2);
    TestNetwork.assertAgrees(model, folder, 0.02f, QUARTERS);
  }

  @Test
  void aModelThatCannotAgreeLeavesNothingBehind() {
    TestNetwork other = new TestNetwork(1, 16);
    TracedGraph opposite =
        new TracedGraph(other.build(other.onnx.node("Neg", other.dense(other.input, 16, 4))));
    ImportTarget faulty =
        new Faulty(() -> TestNetwork.ALL.compile(opposite, Preprocessing.unit(1, 4, 4)));
    TestNetwork net = new TestNetwork(1, 16);
    String scores = net.dense(net.input, 16, 4);
    assertThatThrownBy(() -> net.imported(scores, faulty, folder))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("another answer for 12 of 12");
    assertThat(folder.toFile().list()).containsExactly("network.onnx");
  }

  private record Faulty(@JsonIgnore Supplier<ModelWriter> result) implements ImportTarget {
    @Override
    public ModelWriter compile(TracedGraph graph, Preprocessing input) {
      return result.get();
    }
  }

  private static Optional<String> fault(int count, double difference, double lead) {
    return Agreement.fault(
        Collections.nCopies(count, new Agreement.Pair(0, 1, 0, difference, lead, 8)));
  }

  @Test
  void nearTiesMayTurnButConfidenceMayNotDrift() {
    assertThat(fault(100, 0.01, 0.05)).isEmpty();
    assertThat(fault(1, 0.1, 0.3)).isEmpty();
    assertThat(fault(1, 0.1, 2)).get().asString().contains("another answer");
    assertThat(fault(100, 0.1, 0)).get().asString().contains("differ by 0.10");
  }
}
