package dev.blindfold.audit.scheme;

import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.truth.Controls;
import dev.blindfold.audit.truth.Device;
import dev.blindfold.audit.truth.Judge;
import dev.blindfold.client.internal.pad.PadMaker;
import dev.blindfold.client.internal.pad.PadPlan;
import dev.blindfold.client.internal.pad.PadProtocol;
import dev.blindfold.client.internal.pad.PadSource;
import dev.blindfold.core.Graphs;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.ClientManifest;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** One-time pads, which face only the general attacks. */
public final class PadAudit implements SchemeAudit {
  private final UnaryOperator<PadSource> pads;

  public PadAudit() {
    this(UnaryOperator.identity());
  }

  /** With something other than fresh pads, by which a test shows that the attacks have teeth. */
  public PadAudit(UnaryOperator<PadSource> pads) {
    this.pads = pads;
  }

  @Override
  public Device device(ClientFolder model, Graphs device, Graphs server) {
    PadPlan plan = PadPlan.read(model);
    PadSource source = pads.apply(new PadMaker(plan, device));
    return new ServerObserver(
        server,
        wire -> new PadProtocol(model, device, wire, source),
        plan.layers().stream()
            .collect(Collectors.toMap(layer -> layer.graph(), layer -> layer.shape())));
  }

  /** The first request's planes, and samples of the other requests and of the last reply. */
  @Override
  public double recordedBytes(ClientManifest model) {
    return 4.0 * (Shapes.size(model.preprocessing().shape()) + 4096);
  }

  @Override
  public Guess.Labels deviceAlone(Judge judge) {
    return Controls.modelAnswers(judge, DEVICE_ALONE, "the device holds the whole model");
  }
}
