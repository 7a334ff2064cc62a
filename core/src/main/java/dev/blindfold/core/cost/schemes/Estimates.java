package dev.blindfold.core.cost.schemes;

import dev.blindfold.core.cost.OtherWork;
import dev.blindfold.core.cost.SchemeCosts;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.ClientManifest;

/** Picks the costs of a model's scheme. */
public final class Estimates {
  private Estimates() {}

  public static SchemeCosts of(ClientFolder folder) {
    ClientManifest model = folder.manifest();
    return switch (model.scheme()) {
      case PAD -> new PadCosts(model, OtherWork.of(folder));
      case MPC -> new MpcCosts(model);
      case CSPS ->
          new FloatCosts(
              model,
              " against this whole model",
              " Its prediction network may be as accurate alone, with no server.");
      case SPLIT, HDC -> new FloatCosts(model, "", "");
    };
  }
}
