package dev.blindfold.audit.split;

import dev.blindfold.audit.attack.Attack;
import dev.blindfold.audit.attack.Evidence;
import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Signal;
import dev.blindfold.audit.attack.View;
import dev.blindfold.client.internal.split.SplitProtocol;
import dev.blindfold.core.model.ModelTask;
import dev.blindfold.train.net.Torch;
import java.util.List;

/** Reads the label as the device does: from the reply, through the last layers if there are any. */
final class RestOfNetwork implements Attack {
  @Override
  public String id() {
    return "rest-of-network";
  }

  @Override
  public String title() {
    return "Running the rest of the network";
  }

  @Override
  public boolean applies(Knowledge known) {
    return known.model().manifest().output().task() == ModelTask.CLASSES;
  }

  @Override
  public List<Guess> run(Knowledge known, Evidence victim) {
    boolean hasTail = SplitProtocol.hasTail(known.model().manifest());
    Signal replies = victim.queries().signal(View.COMPUTED);
    Signal outputs = hasTail ? Features.run(known, SplitProtocol.TAIL, replies) : replies;
    Signal probabilities =
        new Signal(
            new int[] {known.classes()},
            outputs.size(),
            i -> known.model().manifest().output().read(outputs.row(i)));
    return List.of(
        new Guess.Labels(
            title() + (hasTail ? ", holding client/" : ""),
            "no training",
            probabilities.map(batch -> batch.clamp_min(Torch.scalar(1e-30)).log())));
  }
}
