package dev.blindfold.core.cost;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.model.LayerCost;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The device's milliseconds for one input, under each private way to run a network.
 *
 * @param pad with pads in stock; null if no layer is worth sending, as are the next two
 * @param padReceived with the cost of importing its pad
 * @param padMade with the cost of making its pad on the device
 * @param mpc null if {@code mpc} lacks one of the network's operators
 */
public record Ways(
    double floats,
    double int8,
    @Nullable Double pad,
    @Nullable Double padReceived,
    @Nullable Double padMade,
    @Nullable Double mpc) {

  /** Under this, running a network costs a device too little to be worth three servers. */
  private static final double CHEAP_MILLIS = 1;

  /** A way to recommend. */
  public enum Choice {
    LOCAL,
    PAD,
    MPC;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * Counts each way, or gives nothing for a model with no layer, such as a forest.
   *
   * @param placed the network's layers as {@code pad} runs them, where one may be sent as two
   */
  public static Optional<Ways> of(
      List<LayerCost> network, List<LayerCost> placed, OtherWork work, int[] inputShape) {
    if (network.isEmpty()) {
      return Optional.empty();
    }
    List<LayerCost> sent = placed.stream().filter(LayerCost::onServer).toList();
    double floats = Costs.local(network, work);
    double int8 = Costs.local(work) + network.stream().mapToDouble(Costs::localInt8).sum();
    Double mpc = work.suitsMpc() ? Costs.sharing(Shapes.size(inputShape)) : null;
    if (sent.isEmpty()) {
      return Optional.of(new Ways(floats, int8, null, null, null, mpc));
    }
    double pad = Costs.padded(placed, work);
    return Optional.of(
        new Ways(
            floats,
            int8,
            pad,
            pad
                + Costs.receiving(
                    Integer.BYTES * sent.stream().mapToLong(LayerCost::outputs).sum()),
            pad + sent.stream().mapToDouble(Costs::masked).sum(),
            mpc));
  }

  /** The one with the fewest servers, unless more of them save the device much of its time. */
  public Choice choice() {
    double local = Math.min(floats, int8);
    if (padReceived != null && Costs.pays(padReceived, local)) {
      return Choice.PAD;
    }
    return mpc != null && local > CHEAP_MILLIS && mpc < local / 3 ? Choice.MPC : Choice.LOCAL;
  }
}
