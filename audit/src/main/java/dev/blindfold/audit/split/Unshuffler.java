package dev.blindfold.audit.split;

import dev.blindfold.audit.attack.Attack;
import dev.blindfold.audit.attack.Evidence;
import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Learner;
import dev.blindfold.audit.attack.Signal;
import dev.blindfold.audit.attack.View;
import dev.blindfold.client.internal.split.Perturbation;
import dev.blindfold.train.net.Torch;
import java.util.List;
import java.util.function.UnaryOperator;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch;

/** Holds the secret orders, finds the likeliest for each query, undoes it, and goes on as A3. */
final class Unshuffler implements Attack {
  @Override
  public String id() {
    return "srgan-unshuffled";
  }

  @Override
  public String title() {
    return "SRGAN A3 (undoing the shuffle, holding client/)";
  }

  @Override
  public boolean applies(Knowledge known) {
    return Perturbation.read(known.model()).orders().length > 0;
  }

  @Override
  public List<Guess> run(Knowledge known, Evidence victim) {
    Perturbation perturbation = Perturbation.read(known.model());
    Signal noisy = Features.perturbed(Features.clean(known), perturbation.unshuffled());
    Learner.Trained srgan = Srgan.train(known, noisy, Srgan.normaliser(noisy));
    return List.of(
        new Guess.Images(
            title(),
            srgan.budget(),
            srgan.apply(victim.queries().signal(View.RECEIVED).map(undoing(perturbation, noisy))),
            false));
  }

  /** Picks the order under which the channels are most like those of unshuffled, noisy features. */
  static UnaryOperator<Tensor> undoing(Perturbation perturbation, Signal noisy) {
    int channels = perturbation.shape()[0];
    Tensor mean = Torch.tensor(new int[] {channels, noisy.length() / channels}, noisy.average());
    Tensor precision =
        Torch.scoped(() -> {
          Tensor columns =
              noisy
                  .first(Math.max(2, (1 << 22) / noisy.length()))
                  .tensor()
                  .reshape(-1, channels, mean.size(1))
                  .sub(mean)
                  .transpose(0, 1)
                  .reshape(channels, -1);
          Tensor covariance =
              columns.matmul(columns.t()).div(Torch.scalar((double) columns.size(1)));
          return covariance
              .add(
                  Torch.createIdentity(channels).mul(covariance.trace()),
                  Torch.scalar(1e-3 / channels))
              .inverse();
        });
    return batch -> {
      Tensor planes = batch.reshape(batch.size(0), channels, -1);
      Tensor best = planes.clone();
      Tensor least =
          Torch.placed(torch.ones(batch.size(0), 1, 1)).mul(Torch.scalar(Double.POSITIVE_INFINITY));
      for (int[] order : perturbation.orders()) {
        try (PointerScope scope = new PointerScope()) {
          Tensor candidate = planes.index_select(1, Torch.indices(order).argsort());
          Tensor offset = candidate.sub(mean);
          Tensor distance = precision.matmul(offset).mul(offset).sum(1, 2).reshape(-1, 1, 1);
          best.copy_(torch.where(distance.lt(least), candidate, best));
          least.copy_(torch.minimum(distance, least));
        }
      }
      return best.reshape(batch.shape());
    };
  }
}
