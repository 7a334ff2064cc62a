package dev.blindfold.audit.hdc;

import dev.blindfold.audit.attack.Attack;
import dev.blindfold.audit.attack.Evidence;
import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Signal;
import dev.blindfold.audit.attack.View;
import dev.blindfold.client.internal.hdc.HdcPlan;
import dev.blindfold.train.net.Torch;
import java.util.List;
import java.util.stream.IntStream;
import org.bytedeco.pytorch.LongOptional;

/** Section VII-D's guess: the largest of all the cosines names both the key and the label. */
final class LargestCosine implements Attack {
  @Override
  public String id() {
    return "largest-cosine";
  }

  @Override
  public String title() {
    return "Largest cosine";
  }

  @Override
  public List<Guess> run(Knowledge known, Evidence victim) {
    Signal cosines = victim.queries().signal(View.COMPUTED);
    int classes = known.classes();
    double temperature = HdcPlan.read(known.model()).temperature();
    Signal largest = cosines.map(batch -> batch.argmax(new LongOptional(1), true));
    Signal scores =
        cosines.map(batch ->
            batch.reshape(batch.size(0), -1, classes).max(1).get0().mul(Torch.scalar(temperature)));
    return List.of(
        new Guess.Labels(title(), "no training", scores),
        new Guess.Keys(
            "key-from-class-vectors",
            "Largest cosine with the server's class vectors",
            "no training",
            IntStream.range(0, largest.size())
                .map(i -> (int) largest.row(i)[0] / classes)
                .toArray()),
        new Guess.Keys(
            "key-from-inputs",
            "Largest cosines with the attacker's own inputs",
            "up to 200 examples under each key",
            Keys.guess(known, victim.queries().signal(View.RECEIVED))));
  }
}
