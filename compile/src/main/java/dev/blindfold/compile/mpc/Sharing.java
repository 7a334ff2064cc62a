package dev.blindfold.compile.mpc;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.blindfold.compile.ImportTarget;
import dev.blindfold.compile.ModelWriter;
import dev.blindfold.compile.onnx.TracedGraph;
import dev.blindfold.compile.records.RecordModel;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Input;
import dev.blindfold.core.image.Preprocessing;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Compiles a network for the {@code mpc} scheme.
 *
 * @param samples inputs that show how large each value gets; with none, some are made up
 * @param wideWeights whether every layer takes two passes, and not only those that 8 bits would
 *     harm
 */
public record Sharing(@JsonIgnore List<? extends Input> samples, @JsonIgnore boolean wideWeights)
    implements ImportTarget {
  /** More would add little. */
  public static final int SAMPLES = 256;

  public Sharing(List<? extends Input> samples) {
    this(samples, false);
  }

  /** Whether {@code mpc} has every operator that a network uses, in the form that it does. */
  public static boolean hasOperatorsOf(TracedGraph graph) {
    try {
      MpcCompiler.read(graph);
      return true;
    } catch (BadInputException refused) {
      return false;
    }
  }

  /** The same for a model of records, whose device does what comes before its estimator. */
  public static boolean hasOperatorsOf(RecordModel model) {
    double[] ones = new double[model.features().size()];
    Arrays.fill(ones, 1);
    try {
      return model.forest().isPresent()
          || hasOperatorsOf(new TracedGraph(model.scaled(new double[ones.length], ones)));
    } catch (BadInputException refused) {
      return false;
    }
  }

  /** For a model's provenance. */
  @JsonProperty
  public int calibrationInputs() {
    return samples.size();
  }

  @Override
  public ModelWriter compile(TracedGraph graph, Preprocessing input) {
    return MpcCompiler.compile(graph, input, samples, wideWeights);
  }

  @Override
  public ModelWriter compile(
      RecordModel model, TracedGraph graph, List<? extends Supplier<? extends Input>> rows) {
    return model
        .forest()
        .map(forest -> TreeCompiler.compile(forest, model.features()))
        .orElseGet(() -> RecordCompiler.compile(model, rows));
  }

  @Override
  public String advice() {
    return samples.isEmpty() ? ". Give --data, so that the scales fit real inputs" : "";
  }

  @Override
  public Optional<ImportTarget> finer() {
    return wideWeights ? Optional.empty() : Optional.of(new Sharing(samples, true));
  }
}
