package dev.blindfold.audit.scheme;

import dev.blindfold.audit.attack.Attack;
import dev.blindfold.audit.attack.ClusterAttack;
import dev.blindfold.audit.attack.Effort;
import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Learner;
import dev.blindfold.audit.attack.Signal;
import dev.blindfold.audit.cluster.Umap;
import dev.blindfold.audit.csps.CspsAttacks;
import dev.blindfold.audit.truth.Controls;
import dev.blindfold.audit.truth.Device;
import dev.blindfold.audit.truth.Judge;
import dev.blindfold.client.internal.csps.CspsPlan;
import dev.blindfold.client.internal.csps.CspsProtocol;
import dev.blindfold.client.internal.csps.Voting;
import dev.blindfold.core.Backend;
import dev.blindfold.core.Graphs;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.train.csps.CspsNetworks;
import dev.blindfold.train.csps.CspsSettings;
import dev.blindfold.train.csps.TorchHrr;
import dev.blindfold.train.net.Torch;
import java.util.List;
import org.bytedeco.pytorch.Tensor;

/** Connectionist Symbolic Pseudo Secrets. */
public final class CspsAudit implements SchemeAudit {
  @Override
  public Device device(ClientFolder model, Graphs device, Graphs server) {
    return new ServerObserver(server, wire -> new CspsProtocol(model, device, wire, Voting.ONCE));
  }

  @Override
  public List<Attack> attacks(Effort effort) {
    return CspsAttacks.all();
  }

  @Override
  public Guess.Labels deviceAlone(Judge judge) {
    Knowledge known = judge.known();
    CspsSettings settings = CspsSettings.recorded(known.model().manifest().provenance());
    Learner.Trained alone =
        Controls.learner(known)
            .classifier(
                CspsNetworks.predictor(settings, known.preprocessing().shape(), known.classes()),
                known.images());
    return new Guess.Labels(DEVICE_ALONE, alone.budget(), alone.apply(judge.images()));
  }

  @Override
  public List<Guess.Layout> layouts(Judge judge, Backend server) {
    Knowledge known = judge.known();
    if (!CspsPlan.read(known.model()).equals(CspsPlan.PAPER)) {
      return List.of();
    }
    Signal unbound =
        judge
            .images()
            .first(3_000)
            .map(pixels -> {
              Tensor secrets = TorchHrr.newSecrets(pixels);
              int[] shape = Shapes.ints(pixels.shape());
              TensorData bound =
                  TensorData.ofFloats(
                      shape, Torch.floats(TorchHrr.bind(known.toInputs(pixels), secrets)));
              return TorchHrr.unbind(
                  Torch.tensor(shape, server.run(CspsProtocol.BACKBONE, bound).floats()), secrets);
            });
    return List.of(
        new Guess.Layout(
            "UMAP of the reply, with the secret",
            "",
            Umap.layout(ClusterAttack.points(unbound, known.effort()), known.seed())));
  }
}
