package dev.blindfold.train.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.blindfold.train.csps.TorchHrr;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch;
import org.junit.jupiter.api.Test;

class SpectraTest {
  @Test
  void levellingLeavesNoMagnitudesAndUnbindingStillWorks() {
    try (PointerScope scope = new PointerScope()) {
      Torch.seed(1);
      Network level =
          new Network(
              Spectra.levelled(), new int[] {1, 9, 8}, new Parameters(0, torch.ScalarType.Float));
      Tensor one = torch.randn(1, 1, 9, 8);
      Tensor other = torch.randn(1, 1, 9, 8).cumsum(3);
      assertThat(Torch.floats(torch.fft_rfft2(level.forward(one, false)).abs()))
          .containsExactly(
              Torch.floats(torch.fft_rfft2(level.forward(other, false)).abs()), within(0.01f));
      Tensor secret = TorchHrr.newSecrets(one);
      assertThat(
              Torch.floats(
                  TorchHrr.unbind(level.forward(TorchHrr.bind(one, secret), false), secret)))
          .containsExactly(Torch.floats(level.forward(one, false)), within(0.001f));
    }
  }
}
