package dev.blindfold.audit.split;

import dev.blindfold.audit.attack.Attack;
import dev.blindfold.audit.attack.Effort;
import java.util.ArrayList;
import java.util.List;

/**
 * The attacks that only split inference invites. Those whose names say so hold {@code client/}; the
 * others have only recorded traffic of the training images.
 */
public final class SplitAttacks {
  private SplitAttacks() {}

  public static List<Attack> all(Effort effort) {
    List<Attack> attacks =
        new ArrayList<>(
            List.of(
                new RestOfNetwork(),
                new NaiveAdversary(),
                new TrainedAdversary(false, 1),
                new TrainedAdversary(true, 1),
                new PoolingAdversary()));
    for (double share :
        effort == Effort.FULL ? new double[] {0.25, 0.05, 0.01} : new double[] {0.25}) {
      attacks.add(new TrainedAdversary(true, share));
    }
    attacks.add(new Unshuffler());
    return attacks;
  }
}
