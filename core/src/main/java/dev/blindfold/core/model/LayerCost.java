package dev.blindfold.core.model;

import java.util.List;

/**
 * The work in one layer or sub-network, for one input.
 *
 * @param weights the number of its weights
 * @param inputs the number of values that it reads
 * @param outputs the number of values that it writes
 */
public record LayerCost(
    String name,
    String kind,
    boolean onServer,
    long multiplyAdds,
    long weights,
    long inputs,
    long outputs) {
  /** How the kind of a layer ends if it holds only what another's 8-bit weights rounded away. */
  public static final String LOW_BITS = "low bits";

  /** The same work, as the second pass of a layer. */
  public LayerCost ofLowBits() {
    return new LayerCost(
        name, kind + ", " + LOW_BITS, onServer, multiplyAdds, weights, inputs, outputs);
  }

  /** The same layer, on the server or on the device. */
  public LayerCost on(boolean server) {
    return new LayerCost(name, kind, server, multiplyAdds, weights, inputs, outputs);
  }

  /** The server's share of the multiply-adds. */
  public static double serverShare(List<LayerCost> layers) {
    return (double)
            layers.stream().filter(LayerCost::onServer).mapToLong(LayerCost::multiplyAdds).sum()
        / Math.max(1, layers.stream().mapToLong(LayerCost::multiplyAdds).sum());
  }
}
