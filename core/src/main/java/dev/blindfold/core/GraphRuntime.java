package dev.blindfold.core;

import java.util.ServiceLoader;
import java.util.function.Function;

/**
 * What {@code blindfold-runtime} provides. An application may leave that out, and its native code
 * with it.
 */
public interface GraphRuntime {
  /** Every processor, up to eight: each graph has a pool of its own. */
  int DEFAULT_THREADS = Math.min(8, Runtime.getRuntime().availableProcessors());

  /**
   * Loads nothing until a graph is first needed.
   *
   * @param graphs gives the ONNX bytes for a graph's name
   * @param threads how many threads one call may use
   */
  Graphs open(Function<String, byte[]> graphs, int threads);

  /** Plays the three servers of an {@code mpc} model, given its program and its graphs by name. */
  LocalRoles roles(Function<String, byte[]> files);

  /** The runtime that is installed, or a refusal that names its artifact. */
  static GraphRuntime find() {
    return ServiceLoader.load(GraphRuntime.class, GraphRuntime.class.getClassLoader())
        .findFirst()
        .orElseThrow(() ->
            new BadInputException(
                "this model runs graphs in this process, which needs"
                    + " dev.blindfold:blindfold-runtime; add that dependency"));
  }
}
