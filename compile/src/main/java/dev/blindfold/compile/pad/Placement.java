package dev.blindfold.compile.pad;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.blindfold.compile.ImportTarget;
import dev.blindfold.compile.ModelWriter;
import dev.blindfold.compile.linear.Precision;
import dev.blindfold.compile.mpc.Sharing;
import dev.blindfold.compile.onnx.TracedGraph;
import dev.blindfold.compile.records.RecordModel;
import dev.blindfold.core.Input;
import dev.blindfold.core.cost.Costs;
import dev.blindfold.core.cost.OtherWork;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.model.LayerCost;
import dev.blindfold.core.model.Link;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Which linear layers go to the server.
 *
 * @param link if given, {@code AUTO} counts its transfer time and round trips against a layer
 */
public record Placement(Offload offload, @Nullable Link link) implements ImportTarget {
  public enum Offload {
    /** Those that cost the device less to send than to compute, if the whole then saves enough. */
    AUTO,
    ALL;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Override
  public ModelWriter compile(TracedGraph graph, Preprocessing input) {
    return PadCompiler.compile(
        graph, new Rule(offload, link), Precision.EIGHT_BITS, Sharing.hasOperatorsOf(graph));
  }

  /** A record's columns differ in size by any factor, so its weights do too. */
  @Override
  public ModelWriter compile(
      RecordModel model, TracedGraph graph, List<? extends Supplier<? extends Input>> samples) {
    return PadCompiler.compile(
        graph, new Rule(offload, link), Precision.SIXTEEN_BITS, Sharing.hasOperatorsOf(model));
  }

  @Override
  public Optional<ImportTarget> finer() {
    return Optional.of(new FinerPlacement(new Rule(offload, link), Precision.SIXTEEN_BITS));
  }

  private record Rule(Offload offload, @Nullable Link link) implements OffloadRule {
    @Override
    public boolean offloads(LayerCost layer, int rounds) {
      return offload == Offload.ALL
          || rounds * (Costs.offloaded(layer) + onTheWire(layer)) < Costs.local(layer);
    }

    @Override
    public boolean accepts(List<LayerCost> layers, OtherWork work) {
      double wire = layers.stream().filter(LayerCost::onServer).mapToDouble(this::onTheWire).sum();
      return offload == Offload.ALL
          || Costs.pays(Costs.padded(layers, work) + wire, Costs.local(layers, work));
    }

    private double onTheWire(LayerCost layer) {
      return link == null ? 0 : link.millis(Costs.bytes(layer));
    }
  }
}
