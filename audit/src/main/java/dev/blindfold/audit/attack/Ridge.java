package dev.blindfold.audit.attack;

import dev.blindfold.core.Shapes;
import dev.blindfold.train.net.Torch;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch;

/** Ridge regression, with its penalty chosen on a tenth of the attacker's own examples. */
final class Ridge {
  /** The largest system of equations to solve. */
  private static final int MAX_ORDER = 3_072;

  private static final int MAX_VALUES = 1 << 25;
  private static final double[] PENALTIES = {1e-4, 1e-2, 0.3, 10, 1000};

  private Ridge() {}

  static Learner.Trained fit(Signal inputs, Signal targets) {
    int limit =
        Math.min(
            inputs.length() > MAX_ORDER ? MAX_ORDER : Integer.MAX_VALUE,
            MAX_VALUES / Math.max(inputs.length(), targets.length()));
    int count = Math.min(inputs.size(), limit);
    int fitted = count - Math.max(1, count / 10);
    UnaryOperator<Tensor> standardise = inputs.flat().standardiser();
    Tensor mean = Torch.tensor(new int[] {targets.length()}, targets.average());
    Tensor weights =
        Torch.scoped(() -> {
          Tensor x = Torch.scoped(() -> standardise.apply(inputs.flat().first(count).tensor()));
          Tensor y = Torch.scoped(() -> targets.flat().first(count).tensor().sub(mean));
          return solve(
              x.narrow(0, 0, fitted),
              y.narrow(0, 0, fitted),
              x.narrow(0, fitted, count - fitted),
              y.narrow(0, fitted, count - fitted));
        });
    long[] shape = Shapes.longs(Shapes.batched(-1, targets.shape()));
    return new Learner.Trained(
        batch -> standardise.apply(batch.flatten(1, -1)).matmul(weights).add(mean).reshape(shape),
        String.format(Locale.ROOT, "ridge regression on %,d examples", count));
  }

  private static Tensor solve(Tensor x, Tensor y, Tensor heldX, Tensor heldY) {
    // With fewer examples than features, the dual system is the smaller one.
    boolean dual = x.size(0) < x.size(1);
    Tensor gram = dual ? x.matmul(x.t()) : x.t().matmul(x);
    Tensor right = dual ? y : x.t().matmul(y);
    Tensor best = Torch.placed(torch.zeros(x.size(1), y.size(1)));
    double least = heldY.square().mean().item_double();
    for (double penalty : PENALTIES) {
      try (PointerScope scope = new PointerScope()) {
        Tensor solution =
            torch.linalg_solve(
                gram.add(Torch.createIdentity(gram.size(0)), Torch.scalar(penalty * x.size(0))),
                right);
        Tensor weights = dual ? x.t().matmul(solution) : solution;
        double error = torch.mse_loss(heldX.matmul(weights), heldY).item_double();
        if (error < least) {
          least = error;
          best.copy_(weights);
        }
      }
    }
    return best;
  }
}
