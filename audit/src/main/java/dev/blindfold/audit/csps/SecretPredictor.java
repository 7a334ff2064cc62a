package dev.blindfold.audit.csps;

import dev.blindfold.audit.attack.Attack;
import dev.blindfold.audit.attack.Evidence;
import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Learner;
import dev.blindfold.audit.attack.Signal;
import dev.blindfold.audit.attack.View;
import dev.blindfold.train.csps.TorchHrr;
import dev.blindfold.train.loop.Recipe;
import dev.blindfold.train.loop.Trainer;
import dev.blindfold.train.net.Architectures;
import dev.blindfold.train.net.Network;
import dev.blindfold.train.net.Parameters;
import dev.blindfold.train.net.Torch;
import java.util.List;
import org.bytedeco.pytorch.Scalar;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch;

/**
 * The paper's second inversion (section 5.5): a network that predicts the secret from the binding.
 */
final class SecretPredictor implements Attack {
  @Override
  public String id() {
    return "secret-predictor";
  }

  @Override
  public String title() {
    return "Network that predicts the secret";
  }

  @Override
  public List<Guess> run(Knowledge known, Evidence victim) {
    Signal inputs = known.inputs();
    Parameters parameters = new Parameters(known.seed());
    Network network =
        new Network(Architectures.uNet(8, 2, false, inputs.shape()[0]), inputs.shape(), parameters);
    Learner learner = new Learner(known, 15_000);
    Recipe recipe = learner.recipe(network, inputs.size());
    int count = learner.used(network, inputs.size());
    Scalar toUnitVariance = Torch.scalar(Math.sqrt(inputs.shape()[1] * inputs.shape()[2]));
    new Trainer(parameters, recipe, count, known.seed())
        .run((batch, random) -> {
          Tensor images = inputs.tensor(batch);
          Tensor secrets = TorchHrr.newSecrets(images);
          return torch.mse_loss(
              network.forward(TorchHrr.bind(images, secrets), true),
              Torch.inverseSpectrum(secrets, images).mul(toUnitVariance));
        });
    Signal unbound =
        victim
            .queries()
            .signal(View.RECEIVED)
            .first(known.effort().repeated())
            .map(bound ->
                known.toPixels(
                    TorchHrr.unbind(bound, TorchHrr.project(network.forward(bound, false)))));
    return List.of(
        new Guess.Images(title(), Learner.budget(network, recipe, count), unbound, true));
  }
}
