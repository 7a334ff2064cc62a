package dev.blindfold.compile;

import dev.blindfold.compile.onnx.TracedGraph;
import dev.blindfold.compile.records.RecordModel;
import dev.blindfold.core.Input;
import dev.blindfold.core.image.Preprocessing;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The scheme that an imported network is compiled for, with its settings. */
public interface ImportTarget {
  ModelWriter compile(TracedGraph graph, Preprocessing input);

  /**
   * For a model of records, of which {@code graph} is the whole.
   *
   * @param samples rows that show how large each column's numbers get, if there are any
   */
  default ModelWriter compile(
      RecordModel model, TracedGraph graph, List<? extends Supplier<? extends Input>> samples) {
    return compile(graph, Preprocessing.of(model.columns()));
  }

  /** What to try next if this target's model disagrees with its original. */
  default Optional<ImportTarget> finer() {
    return Optional.empty();
  }

  /** What the user could do about a disagreement, as a sentence that starts with a full stop. */
  default String advice() {
    return "";
  }

  /** Whether the user asked for noise, so that a different answer is no fault. */
  default boolean addsNoise() {
    return false;
  }
}
