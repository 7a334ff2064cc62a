package dev.blindfold.audit.cluster;

import dev.blindfold.train.net.Torch;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch;
import org.bytedeco.pytorch.global.torch.ScalarType;

/** Expectation-maximisation for Gaussians with full covariances. */
final class GaussianMixture {
  private static final int ITERATIONS = 100;
  private static final double TOLERANCE = 1e-3;
  private static final double JITTER = 1e-6;

  private GaussianMixture() {}

  /** Starts from the groups in {@code start}. */
  static int[] refine(double[][] points, int[] start, int groups) {
    return Torch.inference(() -> {
      Tensor x = Points.tensor(points);
      Tensor shares =
          torch.one_hot(Torch.indices(start), groups).to(ScalarType.Double).t().contiguous();
      double previous = Double.NEGATIVE_INFINITY;
      for (int i = 0; i < ITERATIONS; i++) {
        try (PointerScope scope = new PointerScope()) {
          Tensor joint = logJoint(x, shares);
          shares.copy_(joint.softmax(0));
          double likelihood = torch.logsumexp(joint, 0).mean().item_double();
          if (Math.abs(likelihood - previous) < TOLERANCE) {
            break;
          }
          previous = likelihood;
        }
      }
      return Torch.argmax(shares.t());
    });
  }

  /**
   * Fits each Gaussian to its shares of the points, and gives log p(point, group) plus a constant.
   */
  private static Tensor logJoint(Tensor x, Tensor shares) {
    Tensor counts = shares.sum(1).add(Torch.scalar(1e-12)).unsqueeze(1);
    Tensor offsets = x.unsqueeze(0).sub(shares.matmul(x).div(counts).unsqueeze(1)).transpose(1, 2);
    Tensor covariances =
        offsets
            .mul(shares.div(counts).unsqueeze(1))
            .matmul(offsets.transpose(1, 2))
            .add(Torch.createIdentity(x.size(1)), Torch.scalar(JITTER));
    Tensor roots = torch.linalg_cholesky(covariances);
    Tensor distances = torch.linalg_solve_triangular(roots, offsets, false).square().sum(1);
    return counts
        .log()
        .sub(roots.diagonal(0, 1, 2).log().sum(1).unsqueeze(1))
        .sub(distances, Torch.scalar(0.5));
  }
}
