package dev.blindfold.core.cost;

import dev.blindfold.core.model.ClientManifest;
import dev.blindfold.core.model.LayerCost;
import dev.blindfold.core.model.Link;
import java.util.List;
import java.util.Optional;

/**
 * What one input costs under a model's scheme. Times are milliseconds on one core, from {@link
 * Costs}.
 */
public interface SchemeCosts {
  ClientManifest model();

  /** What the device does besides the layers. */
  default OtherWork work() {
    return OtherWork.NONE;
  }

  /** The servers' processor time for one of their layers. */
  double onServer(LayerCost layer);

  /** Making one pad; nothing for a scheme without pads. */
  double pad();

  long padBytes();

  /** What follows "Offloading pays", given a clause that compares the device's two times. */
  String whenItPays(String comparison);

  /** One party's processor time, the bytes that it sends and gets, and its round trips. */
  record Party(String name, double millis, long bytes, long rounds) {}

  /** The device, and then each server. */
  default List<Party> parties() {
    long bytes = remote().stream().mapToLong(layer -> bytesUp(layer) + bytesDown(layer)).sum();
    return List.of(
        new Party("device", device(), bytes, remote().size()),
        new Party(
            "server", remote().stream().mapToDouble(this::onServer).sum(), bytes, remote().size()));
  }

  /** The layers that the device sends something for, a round trip each. */
  default List<LayerCost> remote() {
    return model().layers().stream().filter(LayerCost::onServer).toList();
  }

  default long bytesUp(LayerCost layer) {
    return model().graph(layer.name()).input().bytes();
  }

  default long bytesDown(LayerCost layer) {
    return model().graph(layer.name()).output().bytes();
  }

  /** Running the whole model on the device, in floats. */
  default double local() {
    return Costs.local(network(), work());
  }

  /** The network's own layers, without the gates and the low bits that a scheme adds. */
  default List<LayerCost> network() {
    return model().layers().stream()
        .filter(layer -> layer.multiplyAdds() > 0 && !layer.kind().endsWith(LayerCost.LOW_BITS))
        .toList();
  }

  /**
   * What each private way would cost this network; nothing unless its layers are known one by one.
   */
  Optional<Ways> ways();

  /** The device's processor time for a query, not counting its pad. */
  default double device() {
    return Costs.padded(model().layers(), work());
  }

  /** From input to answer, not counting the pad. */
  default double latency(Link link) {
    return device()
        + remote().stream()
            .mapToDouble(
                layer -> onServer(layer) + Costs.round(link, bytesUp(layer) + bytesDown(layer)))
            .sum();
  }
}
