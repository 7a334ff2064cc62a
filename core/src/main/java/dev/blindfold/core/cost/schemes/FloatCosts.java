package dev.blindfold.core.cost.schemes;

import dev.blindfold.core.cost.Costs;
import dev.blindfold.core.cost.SchemeCosts;
import dev.blindfold.core.cost.Ways;
import dev.blindfold.core.model.ClientManifest;
import dev.blindfold.core.model.LayerCost;
import java.util.Optional;

/** The server runs its part in floats, and nothing is made ahead. */
record FloatCosts(ClientManifest model, String condition, String caveat) implements SchemeCosts {
  @Override
  public double onServer(LayerCost layer) {
    return Costs.local(layer);
  }

  /** Its entries are whole networks, and some are the scheme's own. */
  @Override
  public Optional<Ways> ways() {
    return Optional.empty();
  }

  @Override
  public double pad() {
    return 0;
  }

  @Override
  public long padBytes() {
    return 0;
  }

  @Override
  public String whenItPays(String comparison) {
    return condition + ": " + comparison + "." + caveat;
  }
}
