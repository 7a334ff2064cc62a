package dev.blindfold.core.cost.schemes;

import dev.blindfold.core.Shapes;
import dev.blindfold.core.cost.Costs;
import dev.blindfold.core.cost.GateCosts;
import dev.blindfold.core.cost.OtherWork;
import dev.blindfold.core.cost.SchemeCosts;
import dev.blindfold.core.cost.Ways;
import dev.blindfold.core.model.ClientManifest;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.core.model.LayerCost;
import dev.blindfold.core.model.Link;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/**
 * The device sends one request. Leader and follower each run every layer on a share, and talk for
 * each gate.
 */
record MpcCosts(ClientManifest model) implements SchemeCosts {
  @Override
  public List<LayerCost> remote() {
    return List.of(new LayerCost(GraphSpec.PROGRAM, "query", true, 0, 0, 0, 0));
  }

  @Override
  public Optional<Ways> ways() {
    List<LayerCost> placed =
        network().stream()
            .map(layer -> layer.on(Costs.offloaded(layer) < Costs.local(layer)))
            .toList();
    OtherWork work = OtherWork.supposed(placed);
    return Ways.of(
        network(),
        Costs.pays(Costs.padded(placed, work), Costs.local(placed, work)) ? placed : List.of(),
        work,
        model.preprocessing().shape());
  }

  @Override
  public double device() {
    return Costs.sharing(Shapes.size(model.preprocessing().shape()));
  }

  /** The servers are taken to be on one fast network, and to work at the same time. */
  @Override
  public double onServer(LayerCost query) {
    return layers() + GateCosts.FOLLOWER * gated() + rounds() * Costs.round(Link.LOOPBACK, 0);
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
  public List<Party> parties() {
    LayerCost query = remote().getFirst();
    double peers = total(GateCosts::peerBytes);
    double dealt = total(GateCosts::dealerBytes);
    double talking = rounds() * Costs.round(Link.LOOPBACK, 0) / 2;
    long own = bytesUp(query) + bytesDown(query);
    return List.of(
        new Party("device", device(), own, 1),
        new Party(
            "leader",
            layers() + GateCosts.LEADER * gated() + talking,
            own + Math.round(peers),
            rounds()),
        new Party(
            "follower",
            layers() + GateCosts.FOLLOWER * gated() + talking,
            Math.round(peers + dealt),
            rounds()),
        new Party("dealer", GateCosts.DEALER * gated(), Math.round(dealt), 1));
  }

  private double layers() {
    return model.layers().stream()
        .filter(layer -> !GateCosts.isGate(layer))
        .mapToDouble(Costs::masked)
        .sum();
  }

  /** The bytes that all the gates move. */
  private double gated() {
    return total(costs -> costs.peerBytes() + costs.dealerBytes());
  }

  private double total(ToDoubleFunction<GateCosts> forOneValue) {
    return model.layers().stream()
        .mapToDouble(
            layer -> layer.inputs() * GateCosts.of(layer).stream().mapToDouble(forOneValue).sum())
        .sum();
  }

  /** One more carries the headers out, and the sealed answer back. */
  private long rounds() {
    return 1
        + model.layers().stream()
            .flatMap(layer -> GateCosts.of(layer).stream())
            .mapToLong(GateCosts::rounds)
            .sum();
  }

  @Override
  public String whenItPays(String comparison) {
    return ": " + comparison + ", and it holds no weights.";
  }
}
