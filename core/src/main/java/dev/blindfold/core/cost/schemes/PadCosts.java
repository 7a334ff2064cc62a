package dev.blindfold.core.cost.schemes;

import dev.blindfold.core.cost.Costs;
import dev.blindfold.core.cost.OtherWork;
import dev.blindfold.core.cost.SchemeCosts;
import dev.blindfold.core.cost.Ways;
import dev.blindfold.core.crypto.Keystream;
import dev.blindfold.core.model.ClientManifest;
import dev.blindfold.core.model.LayerCost;
import java.util.Optional;

/** The server works on masked integers, and making a pad is the same work again. */
record PadCosts(ClientManifest model, OtherWork work) implements SchemeCosts {

  @Override
  public Optional<Ways> ways() {
    return Ways.of(network(), model.layers(), work, model.preprocessing().shape());
  }

  @Override
  public double onServer(LayerCost layer) {
    return Costs.masked(layer);
  }

  @Override
  public double pad() {
    return remote().stream().mapToDouble(Costs::masked).sum();
  }

  @Override
  public long padBytes() {
    return remote().isEmpty()
        ? 0
        : Keystream.SEED_BYTES + remote().stream().mapToLong(this::bytesDown).sum();
  }

  @Override
  public String whenItPays(String comparison) {
    return " with pads in stock: " + comparison + ".";
  }
}
