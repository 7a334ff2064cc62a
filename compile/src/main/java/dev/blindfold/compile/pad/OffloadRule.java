package dev.blindfold.compile.pad;

import dev.blindfold.core.cost.OtherWork;
import dev.blindfold.core.model.LayerCost;
import java.util.List;

/** Decides for each layer, and then whether the whole is worth it. */
interface OffloadRule {
  /** Whether to send the server a layer that takes this many round trips. */
  boolean offloads(LayerCost layer, int rounds);

  /** Whether to keep these choices, or else to send nothing. */
  boolean accepts(List<LayerCost> layers, OtherWork work);
}
