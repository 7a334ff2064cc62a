package dev.blindfold.audit.csps;

import static dev.blindfold.train.net.Layers.sequence;
import static dev.blindfold.train.net.Weighted.batchNorm;
import static dev.blindfold.train.net.Weighted.dense;

import dev.blindfold.audit.attack.Attack;
import dev.blindfold.audit.attack.Evidence;
import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Learner;
import dev.blindfold.audit.attack.Signal;
import dev.blindfold.audit.attack.View;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import dev.blindfold.train.csps.TorchHrr;
import dev.blindfold.train.loop.Adam;
import dev.blindfold.train.loop.Trainer;
import dev.blindfold.train.net.Architectures;
import dev.blindfold.train.net.Network;
import dev.blindfold.train.net.Parameters;
import dev.blindfold.train.net.Torch;
import java.util.List;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch;
import org.bytedeco.pytorch.global.torch.ScalarType;

/**
 * The paper's first inversion (section 5.5): projected gradient descent on the secrets, until what
 * they unbind looks like the training images by Fréchet distance. The features are those of a
 * classifier trained here, in place of Inception's.
 */
final class FrechetSearch implements Attack {
  private static final int FEATURES = 32;
  private static final int IMAGES = 100;
  private static final int STEPS = 100;

  @Override
  public String id() {
    return "frechet-search";
  }

  @Override
  public String title() {
    return "Search for the secret by Fréchet distance";
  }

  @Override
  public List<Guess> run(Knowledge known, Evidence victim) {
    Signal inputs = known.inputs();
    Parameters parameters = new Parameters(known.seed());
    Network trunk = new Network(Architectures.smallCnn(8, FEATURES), inputs.shape(), parameters);
    Network head =
        new Network(sequence(batchNorm(), dense(known.classes())), trunk.outputShape(), parameters);
    Learner learner = new Learner(known, 15_000);
    new Trainer(
            parameters,
            learner.recipe(trunk, inputs.size()),
            learner.used(trunk, inputs.size()),
            known.seed())
        .run((batch, random) ->
            Torch.crossEntropy(
                head.forward(trunk.forward(inputs.tensor(batch), true), true),
                known.training().labels(batch),
                0));
    parameters.learned().forEach(tensor -> tensor.set_requires_grad(false));
    Tensor real =
        inputs
            .first(2_000)
            .map(batch -> trunk.forward(batch, false))
            .tensor()
            .to(ScalarType.Double);
    Tensor realMean = real.mean(0);
    Tensor realRoot = torch.linalg_cholesky(covariance(real));

    Tensor bound = victim.queries().signal(View.RECEIVED).first(IMAGES).tensor();
    int steps =
        (int) Math.max(10, STEPS * known.effort().factor() * Math.min(1, 1024.0 / inputs.length()));
    Tensor secrets =
        Torch.inverseSpectrum(TorchHrr.newSecrets(bound), bound).set_requires_grad(true);
    Adam adam = new Adam(List.of(secrets), 0);
    for (int step = 1; step <= steps; step++) {
      try (PointerScope scope = new PointerScope()) {
        Torch.backward(
            distance(
                trunk
                    .forward(TorchHrr.unbind(bound, torch.fft_rfft2(secrets)), false)
                    .to(ScalarType.Double),
                realMean,
                realRoot));
        adam.step(step, 0.3 / Math.sqrt((double) bound.size(2) * bound.size(3)));
        Torch.inference(
            () -> secrets.copy_(Torch.inverseSpectrum(TorchHrr.project(secrets), bound)));
      }
    }
    float[][] found =
        TensorData.ofFloats(
                Shapes.ints(bound.shape()),
                Torch.floats(known.toPixels(TorchHrr.unbind(bound, TorchHrr.project(secrets)))))
            .floatRows((int) bound.size(0));
    return List.of(
        new Guess.Images(
            title(),
            steps + " steps on " + found.length + " queries together",
            Signal.of(inputs.shape(), found),
            true));
  }

  /** |μ − m|² + tr(Σ + C − 2 √(Σ C)), for the other side's mean m and C = root rootᵀ. */
  static Tensor distance(Tensor features, Tensor mean, Tensor root) {
    Tensor covariance = covariance(features);
    Tensor shared =
        torch
            .linalg_eigvalsh(root.t().matmul(covariance).matmul(root))
            .clamp_min(Torch.scalar(1e-12))
            .sqrt()
            .sum();
    return features
        .mean(0)
        .sub(mean)
        .square()
        .sum()
        .add(covariance.trace())
        .add(root.square().sum())
        .sub(shared, Torch.scalar(2));
  }

  static Tensor covariance(Tensor rows) {
    Tensor centred = rows.sub(rows.mean(0));
    return centred
        .t()
        .matmul(centred)
        .div(Torch.scalar(Math.max(1, rows.size(0) - 1.0)))
        .add(Torch.createIdentity(rows.size(1)), Torch.scalar(1e-6));
  }
}
