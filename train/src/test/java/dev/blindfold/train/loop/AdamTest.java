package dev.blindfold.train.loop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.blindfold.train.net.Parameters;
import dev.blindfold.train.net.Torch;
import dev.blindfold.train.net.Weighted;
import java.util.List;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch;
import org.bytedeco.pytorch.global.torch.ScalarType;
import org.junit.jupiter.api.Test;

class AdamTest {
  @Test
  void eachWeightFollowsItsOwnGradientWhateverItsLayout() {
    Parameters parameters = new Parameters(1, ScalarType.Float);
    Weighted.conv(3, 2, 1, false).lower(new int[] {5, 4, 4}, parameters);
    Tensor weight = parameters.learned().get(0);
    Tensor signs = torch.randn(weight.shape()).sign();
    float[] expected = Torch.floats(weight.sub(signs.mul(Torch.scalar(0.1))));
    weight.contiguous().mul(signs).sum().backward();

    new Adam(List.of(weight), 0).step(1, 0.1);

    assertThat(Torch.floats(weight)).containsExactly(expected, within(1e-5f));
  }

  @Test
  void stepsFollowTheDefinitionOfAdamW() {
    Torch.computeType();
    Tensor weight = Torch.tensor(new int[] {1, 1}, new float[] {2}).set_requires_grad(true);
    Adam adam = new Adam(List.of(weight), 0.1);
    double expected = 2;
    double mean = 0;
    double square = 0;
    for (int step = 1; step <= 5; step++) {
      weight.square().sum().backward();
      adam.step(step, 0.1);
      mean = 0.9 * mean + 0.1 * 2 * expected;
      square = 0.999 * square + 0.001 * 4 * expected * expected;
      expected =
          expected * (1 - 0.01)
              - 0.1
                  * mean
                  / (1 - Math.pow(0.9, step))
                  / (Math.sqrt(square / (1 - Math.pow(0.999, step))) + 1e-8);
      assertThat((double) Torch.floats(weight)[0]).isCloseTo(expected, within(1e-5));
    }
  }
}
