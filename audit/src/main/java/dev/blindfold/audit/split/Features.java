package dev.blindfold.audit.split;

import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Signal;
import dev.blindfold.audit.attack.View;
import dev.blindfold.client.internal.split.Perturbation;
import dev.blindfold.client.internal.split.SplitProtocol;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import dev.blindfold.runtime.LocalBackend;
import dev.blindfold.train.net.Torch;
import java.util.SplittableRandom;

/** What the holder of {@code client/} can compute for itself. */
public final class Features {
  private Features() {}

  /** The attacker's own images through the device's first layers, without noise. */
  public static Signal clean(Knowledge known) {
    return run(
        known,
        SplitProtocol.HEAD,
        known.inputs().first(known.rehearsal().queries().signal(View.RECEIVED).size()));
  }

  /**
   * Features with fresh noise each time that they are read, so that none can be learned by heart.
   */
  static Signal perturbed(Signal features, Perturbation perturbation) {
    SplittableRandom random = new SplittableRandom(0);
    return new Signal(
        features.shape(), features.size(), i -> perturbation.apply(features.row(i), random));
  }

  /** One of the device's graphs over a signal. */
  public static Signal run(Knowledge known, String graph, Signal inputs) {
    try (LocalBackend device = new LocalBackend(known.model()::graph)) {
      return inputs.map(batch -> {
        int[] shape =
            graph.equals(SplitProtocol.HEAD)
                ? Shapes.ints(batch.shape())
                : Shapes.batched(
                    (int) batch.size(0),
                    known.model().manifest().graph(SplitProtocol.BODY).output().shape());
        TensorData output = device.run(graph, TensorData.ofFloats(shape, Torch.floats(batch)));
        return output.shape().length == 4
            ? Torch.tensor(output.shape(), output.floats())
            : Torch.tensor(output.shape(), output.floats()).flatten(1, -1);
      });
    }
  }
}
