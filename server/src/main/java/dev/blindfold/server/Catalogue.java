package dev.blindfold.server;

import static java.util.Objects.requireNonNull;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Processor;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.core.model.ServerFolder;
import dev.blindfold.runtime.LocalBackend;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The graphs of every model, by the names under which they are served. Models share equal graphs.
 */
final class Catalogue implements Service {
  /**
   * The native memory for one run. A batch that would need more runs in slices, which also keeps it
   * in the processor's cache.
   */
  private static final long RUN_BYTES = 2 << 20;

  private final Map<String, Integer> sliceItems = new HashMap<>();
  private long largestRun = 1;
  private final Map<String, GraphSpec> graphs = new HashMap<>();
  private final LocalBackend backend;

  Catalogue(List<Path> folders, int threads, Processor processor) {
    Map<String, Supplier<byte[]>> files = new HashMap<>();
    for (Path path : folders) {
      ServerFolder folder = ServerFolder.open(path);
      if (folder.hasProgram()) {
        throw new BadInputException(
            path
                + " is an mpc model, which needs three servers: give --role leader or --role"
                + " follower");
      }
      for (GraphSpec graph : folder.graphs()) {
        graphs.put(graph.servedName(), graph);
        files.put(graph.servedName(), () -> folder.graph(graph.name()));
      }
    }

    backend =
        new LocalBackend(
            name -> requireNonNull(files.get(name)).get(),
            threads,
            processor,
            name -> requireNonNull(graphs.get(name)).output().type() != DataType.FP32);
    try {
      graphs
          .values()
          .forEach(graph ->
              load(graph, processor == Processor.CUDA && graph.output().type() == DataType.FP32));
    } catch (RuntimeException e) {
      backend.close();
      throw e;
    }
  }

  private void load(GraphSpec graph, boolean onGpu) {
    LocalBackend.Measured run = backend.loadAndMeasure(graph.servedName(), graph.input().zeros(1));
    BadInputException.requireSound(
        graph.output().matches(run.output(), 1),
        graph.name() + " gives " + run.output() + ", and its manifest says " + graph.output());
    long perItem =
        Math.max(onGpu ? 0 : run.workingBytes(), graph.input().bytes() + graph.output().bytes());
    int items = Math.clamp(RUN_BYTES / perItem, 1, graph.maxBatch());
    sliceItems.put(graph.servedName(), items);
    largestRun = Math.max(largestRun, items * perItem);
  }

  /** Graphs run in native memory, and may take a sixteenth of the heap's size there. */
  @Override
  public int slots() {
    return Math.clamp(
        Runtime.getRuntime().maxMemory() / 16 / largestRun,
        1,
        Runtime.getRuntime().availableProcessors());
  }

  @Override
  public @Nullable GraphSpec find(String servedName) {
    return graphs.get(servedName);
  }

  @Override
  public TensorData run(String servedName, TensorData input) {
    int items = input.shape()[0];
    int slice = requireNonNull(sliceItems.get(servedName));
    if (items <= slice) {
      return backend.run(servedName, input);
    }
    GraphSpec graph = requireNonNull(graphs.get(servedName));
    TensorData output = graph.output().zeros(items);
    ByteBuffer out = output.bytes();
    for (int first = 0; first < items; first += slice) {
      int count = Math.min(slice, items - first);
      TensorData part = backend.run(servedName, graph.input().items(input, first, count));
      BadInputException.requireSound(
          graph.output().matches(part, count), "a graph's output changes its shape");
      out.put(part.bytes());
    }
    return output;
  }

  @Override
  public void close() {
    backend.close();
  }
}
