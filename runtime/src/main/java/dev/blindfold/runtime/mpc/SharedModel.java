package dev.blindfold.runtime.mpc;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.Graphs;
import dev.blindfold.core.Json;
import dev.blindfold.core.Processor;
import dev.blindfold.core.Sha256;
import dev.blindfold.core.layer.KnownAnswers;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.core.mpc.Program;
import dev.blindfold.runtime.LocalBackend;
import java.util.function.Function;

/** An {@code mpc} model's {@code server/} half, ready to run on shares. Thread-safe. */
public final class SharedModel implements AutoCloseable {
  final Program program;
  final Evaluator evaluator;
  final int maxBatch;
  final int outputs;

  private final GraphSpec query;
  private final Graphs layers;

  /**
   * Checks and loads every layer, each to run on up to this many threads; {@code files} gives them
   * and the program by name.
   */
  public SharedModel(Function<String, byte[]> files, int threads) {
    byte[] file = files.apply(GraphSpec.PROGRAM);
    program = Json.readStrictly(file, Program.class, "the servers' program");
    query = program.query(file);
    maxBatch = program.maxBatch();
    outputs = program.outputs();
    layers = new LocalBackend(name -> listed(files, name), threads, Processor.CPU, _ -> true);
    evaluator = new Evaluator(program, layers);
    try {
      program.layers().forEach(layer -> layers.load(layer.name()));
      if (!KnownAnswers.exact(layers)) {
        throw new BlindfoldException(
            "this machine's integer arithmetic is not exact, so it cannot compute on shares");
      }
    } catch (RuntimeException e) {
      layers.close();
      throw e;
    }
  }

  /** The program's checksum stands for the model only if the layers are those that it names. */
  private byte[] listed(Function<String, byte[]> files, String name) {
    byte[] onnx = files.apply(name);
    BadInputException.requireSound(
        program.layers().stream()
            .filter(layer -> layer.name().equals(name))
            .allMatch(layer -> layer.sha256().equals(Sha256.of(onnx))),
        "a layer does not belong to the servers' program");
    return onnx;
  }

  /** What a device sends and gets. Its checksum covers the whole model. */
  public GraphSpec query() {
    return query;
  }

  @Override
  public void close() {
    layers.close();
  }
}
