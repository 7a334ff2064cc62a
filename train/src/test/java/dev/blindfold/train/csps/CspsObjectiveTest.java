package dev.blindfold.train.csps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.blindfold.client.internal.csps.Binding;
import dev.blindfold.client.internal.csps.Hrr;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.train.loop.Augmentation;
import dev.blindfold.train.loop.Recipe;
import dev.blindfold.train.net.Network;
import dev.blindfold.train.net.Parameters;
import dev.blindfold.train.net.Torch;
import dev.blindfold.train.scheme.Preset;
import dev.blindfold.train.scheme.Task;
import java.util.Random;
import java.util.function.DoubleFunction;
import java.util.function.DoubleUnaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch;
import org.bytedeco.pytorch.global.torch.ScalarType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CspsObjectiveTest {
  private static final Recipe RECIPE =
      new Recipe(1, 4, 1e-3, 0, Recipe.Schedule.STEP, Augmentation.NONE);

  @Property(tries = 20, seed = "15")
  void autogradsBindingEqualsTheDevices(
      @ForAll @IntRange(min = 1, max = 12) int height,
      @ForAll @IntRange(min = 1, max = 12) int width,
      @ForAll long seed) {
    Torch.seed(seed);
    int[] shape = {1, 2, height, width};
    Hrr hrr = new Hrr(2, height, width);
    Hrr.Secret secret = hrr.newSecret(new Random(seed));
    float[] impulses = new float[2 * height * width];
    impulses[0] = 1;
    impulses[height * width] = 1;
    Tensor same =
        TorchHrr.project(Torch.tensor(shape, hrr.bind(impulses, secret)).mul(Torch.scalar(3)));
    Tensor image = torch.randn(Shapes.longs(shape));
    assertThat(Torch.floats(TorchHrr.bind(image, same)))
        .containsExactly(hrr.bind(Torch.floats(image), secret), within(1e-4f));
    assertThat(Torch.floats(TorchHrr.unbind(image, same)))
        .containsExactly(hrr.unbind(Torch.floats(image), secret), within(1e-4f));
  }

  /**
   * The backbone must descend the predictor's loss and climb the adversary's; the others descend.
   */
  @Test
  void gradientsMatchFiniteDifferencesWithTheAdversarysReversed() {
    double reversal = 0.7;
    Parameters parameters = new Parameters(2, ScalarType.Double);
    CspsSettings settings = new CspsSettings(RECIPE, Preset.FAST, 2, 1, 1, 2, reversal);
    CspsObjective objective =
        new CspsObjective(settings, new Task(Preprocessing.unit(1, 9, 8), 3, 4), parameters);
    Parameters backboneAlone = new Parameters(2);
    CspsNetworks.backbone(settings, new int[] {1, 9, 8}).lower(new int[] {1, 9, 8}, backboneAlone);
    Torch.seed(3);
    Tensor images = torch.randn(4, 1, 9, 8).to(ScalarType.Double);
    Tensor secrets = new TorchBinding(Binding.Kind.HRR_2D, true).draw(images);
    Tensor labels = Torch.indices(0, 1, 2, 1);
    DoubleFunction<Tensor> loss =
        weight -> {
          CspsObjective.Answers answers = objective.forward(images, secrets, true);
          return Torch.crossEntropy(answers.predictor(), labels, 0)
              .add(Torch.crossEntropy(answers.adversary(), labels, 0), Torch.scalar(weight));
        };
    loss.apply(1).backward();

    for (int i = 0; i < parameters.learned().size(); i++) {
      Tensor parameter = parameters.learned().get(i);
      double weight = i < backboneAlone.learned().size() ? -reversal : 1;
      Tensor direction = torch.randn_like(parameter);
      double analytic = parameter.grad().mul(direction).sum().item_double();
      DoubleUnaryOperator lossAfter =
          step ->
              Torch.inference(() -> {
                parameter.add_(direction, Torch.scalar(step));
                double value = loss.apply(weight).item_double();
                parameter.sub_(direction, Torch.scalar(step));
                return value;
              });
      double numeric = (lossAfter.applyAsDouble(1e-7) - lossAfter.applyAsDouble(-1e-7)) / 2e-7;
      assertThat(analytic)
          .as("tensor %d", i)
          .isCloseTo(numeric, within(1e-5 * (1 + Math.abs(numeric))));
    }
  }

  @ParameterizedTest
  @CsvSource({"1,28,28,10", "3,32,32,100", "3,84,84,100", "1,8,8,1000", "3,5,40,2"})
  void theFastPresetLeavesTheServerItsShare(int channels, int height, int width, int classes) {
    Task task = new Task(Preprocessing.unit(channels, height, width), classes, 1000);
    CspsSettings settings = CspsPresets.of(Preset.FAST, task);
    int[] shape = task.input().shape();
    double server = (double) Network.multiplyAdds(CspsNetworks.backbone(settings, shape), shape);
    assertThat(
            server
                / (server
                    + Network.multiplyAdds(
                        CspsNetworks.predictor(settings, shape, classes), shape)))
        .isGreaterThanOrEqualTo(0.65);
  }

  /** The dense layers of the paper's figures 10, 11, 12 and 14. */
  @ParameterizedTest
  @CsvSource({"3,84,100,6400,2048", "3,32,100,4096,2048", "3,32,10,2048,1024", "1,28,10,1152,1024"})
  void thePaperPresetHasThePapersSizes(
      int channels, int side, int classes, long flat, long hidden) {
    Task task = new Task(Preprocessing.unit(channels, side, side), classes, 1000);
    Parameters parameters = new Parameters(0);
    int[] shape = task.input().shape();
    assertThat(
            new Network(
                    CspsNetworks.predictor(CspsPresets.of(Preset.PAPER, task), shape, classes),
                    shape,
                    parameters)
                .outputShape())
        .containsExactly(classes);
    assertThat(parameters.learned().stream().filter(tensor -> tensor.dim() == 2).map(Tensor::shape))
        .containsExactly(
            new long[] {hidden, flat},
            new long[] {hidden / 2, hidden},
            new long[] {classes, hidden / 2});
  }
}
