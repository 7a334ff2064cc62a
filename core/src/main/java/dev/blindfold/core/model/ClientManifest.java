package dev.blindfold.core.model;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Scheme;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.image.Preprocessing;
import java.util.List;
import java.util.Map;

/**
 * Everything that the device knows about a model.
 *
 * @param classes the names of the classes, labels or values, in the order of the network's outputs
 * @param graphs the server's graphs, so that replies can be held to their shapes
 * @param files the SHA-256 of each other file in {@code client/}
 * @param layers where the work is done
 */
public record ClientManifest(
    Scheme scheme,
    Preprocessing preprocessing,
    List<String> classes,
    OutputKind output,
    List<GraphSpec> graphs,
    Map<String, String> files,
    List<LayerCost> layers,
    Provenance provenance) {
  public ClientManifest {
    BadInputException.requireSound(!classes.isEmpty(), "it has no classes");
    BadInputException.requireRange(
        "the model's input in bytes",
        4.0 * Shapes.size(preprocessing.shape()),
        1,
        Runtime.getRuntime().maxMemory() / 8.0);
  }

  /** The most items that every one of the server's graphs takes in one request. */
  public int maxBatch() {
    return graphs.stream().mapToInt(GraphSpec::maxBatch).min().orElse(GraphSpec.MAX_BATCH);
  }

  public GraphSpec graph(String name) {
    for (GraphSpec graph : graphs) {
      if (graph.name().equals(name)) {
        return graph;
      }
    }
    throw new BadInputException("the model has no server graph called " + name);
  }
}
