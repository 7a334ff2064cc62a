package dev.blindfold.train.split;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.blindfold.client.internal.split.Perturbation;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.train.loop.Adam;
import dev.blindfold.train.loop.Augmentation;
import dev.blindfold.train.loop.Recipe;
import dev.blindfold.train.loop.Trainer;
import dev.blindfold.train.net.Network;
import dev.blindfold.train.net.Parameters;
import dev.blindfold.train.net.Stage;
import dev.blindfold.train.net.Torch;
import dev.blindfold.train.scheme.Preset;
import dev.blindfold.train.scheme.Settings;
import dev.blindfold.train.scheme.Task;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch;
import org.bytedeco.pytorch.global.torch.ScalarType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SplitObjectiveTest {
  private static final Task TASK = new Task(Preprocessing.unit(3, 16, 16), 4, 64);
  private static final int[] FEATURES = {5, 2, 3};

  private static SplitSettings settings(String... pairs) {
    Map<String, String> values = new HashMap<>(Map.of("width", "2"));
    for (int i = 0; i < pairs.length; i += 2) {
      values.put(pairs[i], pairs[i + 1]);
    }
    return Settings.override(SplitSettings.of(Preset.FAST, TASK), values);
  }

  /** Section 7.1, for both networks and with one cut or two. */
  @ParameterizedTest
  @CsvSource({"fast,conv2,none", "fast,conv4,res2", "paper,pool2,none", "paper,conv1_1,pool5"})
  void oneStepOfTheSplitNetworkEqualsOneOfTheWhole(String networks, String cut, String secondCut) {
    SplitSettings settings =
        settings(
            "networks",
            networks,
            "cut",
            cut,
            "second_cut",
            secondCut,
            "noise",
            "none",
            "normalise",
            "false",
            "channels",
            "0");
    Parameters inParts = new Parameters(3, ScalarType.Double);
    SplitObjective split = new SplitObjective(settings, TASK, inParts);
    Parameters inOne = new Parameters(3, ScalarType.Double);
    Network whole = new Network(Stage.joined(settings.stages(4)), TASK.input().shape(), inOne);
    Torch.seed(4);
    Tensor images = torch.randn(4, 3, 16, 16).to(ScalarType.Double);
    Tensor labels = Torch.indices(0, 1, 2, 3);
    float[] before = Torch.floats(inOne.all().get(0));

    split.loss(images, labels).backward();
    Torch.crossEntropy(whole.forward(images, true), labels, 0.1).backward();
    for (int i = 0; i < inOne.learned().size(); i++) {
      assertThat(Torch.floats(inParts.learned().get(i).grad()))
          .containsExactly(Torch.floats(inOne.learned().get(i).grad()), within(1e-6f));
    }
    new Adam(inParts.learned(), 0.1).step(1, 0.01);
    new Adam(inOne.learned(), 0.1).step(1, 0.01);
    for (int i = 0; i < inOne.all().size(); i++) {
      assertThat(Torch.floats(inParts.all().get(i)))
          .containsExactly(Torch.floats(inOne.all().get(i)), within(1e-6f));
    }
    assertThat(Torch.floats(inOne.all().get(0))).isNotEqualTo(before);
  }

  private static Perturbation learnedWithoutATask(SplitSettings settings) {
    Parameters parameters = new Parameters(5);
    NoiseLayer noise = new NoiseLayer(settings, FEATURES, parameters);
    new Trainer(
            parameters,
            new Recipe(3, 2, 0.01, 0.2, Recipe.Schedule.ONE_CYCLE, Augmentation.NONE),
            400,
            5)
        .run((batch, random) -> noise.penalty());
    return noise.deployed();
  }

  @ParameterizedTest
  @CsvSource({"1,2", "6,1", "25,1", "50,1", "1,0.01"})
  void sigmaSettlesNearHalfTheRatioOfTheLambdas(double lambda1, double lambda2) {
    double expected = lambda1 / (2 * lambda2);
    assertThat(
            learnedWithoutATask(settings("lambda1", "" + lambda1, "lambda2", "" + lambda2)).sigma())
        .isCloseTo(expected, within(0.02 * expected));
  }

  @Test
  void theFirstLossLearnsOnlyAnOffsetWhichTheMeanGivesAway() {
    Perturbation learned = learnedWithoutATask(settings("noise", "magnitude", "lambda1", "8"));
    assertThat(learned.sigma()).isZero();
    for (float offset : learned.mean()) {
      assertThat(Math.abs(offset)).isCloseTo(4, within(0.1f));
    }
  }

  @ParameterizedTest
  @CsvSource({"none,0", "magnitude,0", "variance,0", "variance,3"})
  void autogradsNoiseEqualsTheDevices(String kind, int orders) {
    NoiseLayer noise =
        new NoiseLayer(settings("noise", kind, "orders", "" + orders), FEATURES, new Parameters(6));
    Random draws = new Random(7);
    Tensor order = Torch.indices(orders == 0 ? 0 : draws.nextInt(orders));
    float[] unitNoise = new float[30];
    for (int i = 0; i < unitNoise.length; i++) {
      unitNoise[i] = (float) draws.nextGaussian();
    }
    Tensor features = torch.randn(1, 5, 2, 3);
    assertThat(
            Torch.floats(
                noise.apply(
                    features, Torch.tensor(new int[] {1, 5, 2, 3}, unitNoise), order, true)))
        .containsExactly(
            noise.deployed().apply(Torch.floats(features), new Random(7)), within(1e-5f));
  }

  @Test
  void theSeedDoesNotFixTheSecretOrders() {
    Supplier<int[][]> orders =
        () ->
            new NoiseLayer(settings("orders", "2"), new int[] {32}, new Parameters(8))
                .deployed()
                .orders();
    assertThat(Arrays.deepEquals(orders.get(), orders.get())).isFalse();
  }

  @Test
  void anUnknownCutIsToldTheNames() {
    assertThatThrownBy(() -> new SplitObjective(settings("cut", "conv9"), TASK, new Parameters(0)))
        .hasMessageContainingAll("conv9", "res1");
    assertThatThrownBy(
            () -> new SplitObjective(settings("second_cut", "conv2"), TASK, new Parameters(0)))
        .hasMessageContaining("second_cut cannot be conv2");
  }
}
