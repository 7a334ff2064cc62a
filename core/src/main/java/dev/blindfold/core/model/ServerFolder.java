package dev.blindfold.core.model;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.GraphRuntime;
import dev.blindfold.core.Graphs;
import dev.blindfold.core.LocalRoles;
import java.nio.file.Path;
import java.util.List;

/** The host's half of a model: plain ONNX graphs in Triton's repository layout. */
public record ServerFolder(Path folder, List<GraphSpec> graphs) {
  public static final String NAME = "server";

  /** Opens a model's {@code server/} half, given either it or the model folder. */
  public static ServerFolder open(Path model) {
    Manifests.Sealed<ServerManifest> half = Manifests.open(model, NAME, ServerManifest.class);
    return new ServerFolder(half.folder(), half.manifest().graphs());
  }

  /** A graph's ONNX bytes, after checking them. */
  public byte[] graph(String name) {
    GraphSpec graph =
        graphs.stream()
            .filter(g -> g.name().equals(name))
            .findAny()
            .orElseThrow(
                () -> new BadInputException("the model has no server graph called " + name));
    return Manifests.readListed(folder, graph.path(), graph.sha256());
  }

  /** Checks every file. */
  public void verify() {
    graphs.forEach(graph -> graph(graph.name()));
  }

  /** Whether it is an {@code mpc} model's, whose graphs serve only its program. */
  public boolean hasProgram() {
    return graphs.stream().anyMatch(graph -> graph.name().equals(GraphSpec.PROGRAM));
  }

  /** Loads every graph to run in this process; with a program, as {@link LocalRoles}. */
  public Graphs load() {
    if (hasProgram()) {
      return GraphRuntime.find().roles(this::graph);
    }
    Graphs backend = GraphRuntime.find().open(this::graph, GraphRuntime.DEFAULT_THREADS);
    try {
      graphs.forEach(graph -> backend.load(graph.name()));
    } catch (RuntimeException e) {
      backend.close();
      throw e;
    }
    return backend;
  }
}
