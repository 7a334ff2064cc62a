package dev.blindfold.core.cost;

import dev.blindfold.core.model.LayerCost;
import dev.blindfold.core.mpc.Gate;
import java.util.Arrays;
import java.util.Optional;

/**
 * What a kind of {@code mpc} gate costs for one value, at the bit widths of typical programs.
 *
 * @param name its kind among a manifest's layers
 * @param peerBytes between leader and follower, both ways
 */
public record GateCosts(String name, int rounds, double peerBytes, double dealerBytes) {
  /** Each role's milliseconds go with the bytes that the gate moves. */
  public static final double LEADER = 0.32e-6;

  public static final double FOLLOWER = 0.43e-6;
  public static final double DEALER = 0.37e-6;

  private static GateCosts of(Gate.Kind kind) {
    return switch (kind) {
      case CLAMP -> new GateCosts("clamp gate", 4, 12.5, 25);
      case POSITIVE_PART -> new GateCosts("maximum gate", 4, 12, 21.25);
      case NEGATIVE -> new GateCosts("comparison gate", 4, 11.25, 14.3);
      case SHIFT -> new GateCosts("shift gate", 1, 8, 8);
      case PRODUCT -> new GateCosts("product gate", 1, 16, 4);
      case SPLINE -> new GateCosts("spline gate", 2, 24, 26);
    };
  }

  /** Nothing for a layer that is no gate. */
  public static Optional<GateCosts> of(LayerCost layer) {
    return Arrays.stream(Gate.Kind.values())
        .map(GateCosts::of)
        .filter(costs -> costs.name.equals(layer.kind()))
        .findAny();
  }

  public static LayerCost entry(String name, Gate gate) {
    return new LayerCost(name, of(gate.kind()).name, true, 0, 0, gate.count(), gate.count());
  }

  public static boolean isGate(LayerCost layer) {
    return of(layer).isPresent();
  }
}
