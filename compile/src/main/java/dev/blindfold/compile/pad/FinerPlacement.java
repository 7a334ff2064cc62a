package dev.blindfold.compile.pad;

import dev.blindfold.compile.ImportTarget;
import dev.blindfold.compile.ModelWriter;
import dev.blindfold.compile.linear.Precision;
import dev.blindfold.compile.mpc.Sharing;
import dev.blindfold.compile.onnx.TracedGraph;
import dev.blindfold.compile.records.RecordModel;
import dev.blindfold.core.Input;
import dev.blindfold.core.image.Preprocessing;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A placement in which no layer is coarser than {@code least}, however harmless that seems. */
record FinerPlacement(OffloadRule rule, Precision least) implements ImportTarget {
  @Override
  public ModelWriter compile(TracedGraph graph, Preprocessing input) {
    return PadCompiler.compile(graph, rule, least, Sharing.hasOperatorsOf(graph));
  }

  @Override
  public ModelWriter compile(
      RecordModel model, TracedGraph graph, List<? extends Supplier<? extends Input>> samples) {
    return PadCompiler.compile(graph, rule, least, Sharing.hasOperatorsOf(model));
  }

  @Override
  public Optional<ImportTarget> finer() {
    return least == Precision.FLOATS
        ? Optional.empty()
        : Optional.of(new FinerPlacement(rule, Precision.FLOATS));
  }
}
