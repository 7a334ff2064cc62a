package dev.blindfold.core.cost;

import dev.blindfold.core.Json;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.LayerCost;
import java.util.List;

/**
 * What a device does for one input besides a network's linear layers.
 *
 * @param multiplyAdds in products of two computed values, as in attention
 * @param operatorValues passed over by operators that ONNX Runtime cannot fuse into a layer
 * @param kernelValues passed over by the constant-time kernels of a model that sends anything
 * @param copiedValues carried into or out of ONNX Runtime between the steps of such a model
 * @param suitsMpc whether {@code mpc} has all of the network's operators
 */
public record OtherWork(
    long multiplyAdds,
    long operatorValues,
    long kernelValues,
    long copiedValues,
    boolean suitsMpc) {
  /** Where a {@code pad} model keeps it. */
  public static final String FILE = "work.json";

  /** Nothing but layers. */
  public static final OtherWork NONE = new OtherWork(0, 0, 0, 0, true);

  /** As the model counted it, or else {@link #supposed}. */
  public static OtherWork of(ClientFolder model) {
    return model.manifest().files().containsKey(FILE)
        ? Json.readStrictly(model.read(FILE), OtherWork.class, FILE)
        : supposed(model.manifest().layers());
  }

  /** For layers that are each followed by a ReLU and nothing else. */
  public static OtherWork supposed(List<LayerCost> layers) {
    if (layers.stream().noneMatch(LayerCost::onServer)) {
      return NONE;
    }
    List<LayerCost> kept = layers.stream().filter(layer -> !layer.onServer()).toList();
    long outputs = kept.stream().mapToLong(LayerCost::outputs).sum();
    return new OtherWork(
        0, 0, outputs, outputs + kept.stream().mapToLong(LayerCost::inputs).sum(), true);
  }
}
