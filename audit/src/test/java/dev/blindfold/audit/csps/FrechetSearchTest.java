package dev.blindfold.audit.csps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.blindfold.train.net.Torch;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch;
import org.bytedeco.pytorch.global.torch.ScalarType;
import org.junit.jupiter.api.Test;

class FrechetSearchTest {
  /** Against a copy that is doubled and moved, the distance is |Δμ|² + (2 − 1)² tr Σ. */
  @Test
  void theDistanceMatchesItsClosedForm() {
    Torch.seed(21);
    Tensor real = torch.randn(50, 4).to(ScalarType.Double);
    Tensor other = real.mul(Torch.scalar(2)).add(Torch.scalar(3));
    Tensor covariance = FrechetSearch.covariance(real);
    double expected =
        other.mean(0).sub(real.mean(0)).square().sum().add(covariance.trace()).item_double();
    assertThat(
            FrechetSearch.distance(other, real.mean(0), torch.linalg_cholesky(covariance))
                .item_double())
        .isCloseTo(expected, within(1e-4));
  }
}
