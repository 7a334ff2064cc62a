package dev.blindfold.train.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.function.BinaryOperator;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.TensorOptional;
import org.bytedeco.pytorch.global.torch;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WinogradTest {
  private static final long[] ONES = {1, 1};

  @ParameterizedTest
  @CsvSource({"4,4", "8,12", "16,4"})
  void itsOutputAndGradientsAreTheConvolutions(int height, int width) {
    List<float[]> expected =
        run(height, width, (x, w) -> torch.conv2d(x, w, new TensorOptional(), ONES, ONES, ONES, 1));
    List<float[]> actual = run(height, width, Winograd::convolve);
    for (int i = 0; i < expected.size(); i++) {
      assertThat(actual.get(i)).containsExactly(expected.get(i), within(2e-3f));
    }
  }

  private static List<float[]> run(int height, int width, BinaryOperator<Tensor> convolution) {
    Torch.seed(1);
    try (PointerScope _ = new PointerScope()) {
      Tensor x = Torch.channelsLast(torch.randn(3, 5, height, width)).set_requires_grad(true);
      Tensor weight = Torch.channelsLast(torch.randn(7, 5, 3, 3)).set_requires_grad(true);
      Tensor y = convolution.apply(x, weight);
      Torch.backward(y.mul(torch.randn(3, 7, height, width)).sum());
      return List.of(Torch.floats(y), Torch.floats(x.grad()), Torch.floats(weight.grad()));
    } finally {
      TorchThreads.unshareProducts();
    }
  }
}
