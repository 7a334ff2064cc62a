package dev.blindfold.audit.scheme;

import dev.blindfold.audit.attack.Attack;
import dev.blindfold.audit.attack.Effort;
import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Learner;
import dev.blindfold.audit.attack.Signal;
import dev.blindfold.audit.split.Features;
import dev.blindfold.audit.split.SplitAttacks;
import dev.blindfold.audit.truth.Controls;
import dev.blindfold.audit.truth.Device;
import dev.blindfold.audit.truth.Judge;
import dev.blindfold.client.internal.split.SplitProtocol;
import dev.blindfold.core.Graphs;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.train.net.Layer;
import dev.blindfold.train.net.Layers;
import dev.blindfold.train.net.Weighted;
import java.util.List;

/** Split inference with noise. */
public final class SplitAudit implements SchemeAudit {
  @Override
  public Device device(ClientFolder model, Graphs device, Graphs server) {
    return new ServerObserver(server, wire -> new SplitProtocol(model, device, wire));
  }

  @Override
  public List<Attack> attacks(Effort effort) {
    return SplitAttacks.all(effort);
  }

  @Override
  public List<Simulation> simulations() {
    return List.of(new GradientExchange());
  }

  @Override
  public Guess.Labels deviceAlone(Judge judge) {
    Knowledge known = judge.known();
    Layer linear = Layers.sequence(Layers.flatten(), Weighted.dense(known.classes()));
    Learner.Trained alone = Controls.learner(known).classifier(linear, Features.clean(known));
    Signal features =
        Features.run(known, SplitProtocol.HEAD, judge.images().first(2_000).map(known::toInputs));
    return new Guess.Labels(
        DEVICE_ALONE,
        "its first layers and one dense layer: " + alone.budget(),
        alone.apply(features));
  }

  @Override
  public boolean reportsXyz() {
    return true;
  }
}
