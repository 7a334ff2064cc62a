package dev.blindfold.compile.onnx;

import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import dev.blindfold.core.BadInputException;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * A user's network as it was exported, and as the graphs of 32-bit floats that the compilers take.
 * They differ if the file is quantised, or holds floats of another width.
 */
public final class FloatForms {
  private static final Pattern QUANTISED = Pattern.compile(".*uantize.*|QLinear.*|QGemm");

  private final ModelProto original;
  private final ModelProto single;
  private final boolean quantised;

  /** {@code adapt} checks a model and fits its ends, as {@link SourceModel#adapt} does. */
  public FloatForms(ModelProto source, UnaryOperator<ModelProto> adapt) {
    OnnxFile.refuseIfAny(Malformations.in(source.getGraph()));
    ModelProto exported = QuantisedEnds.asFloats(source);
    ModelProto narrowed = FloatWidths.single(exported);
    single = adapt.apply(narrowed);
    original = narrowed.equals(exported) ? single : runnable(exported, adapt).orElse(single);
    quantised =
        single.getGraph().getNodeList().stream()
            .anyMatch(node -> QUANTISED.matcher(node.getOpType()).matches());
  }

  /** ONNX Runtime lacks many operators for 64-bit floats, such as Conv. */
  private static Optional<ModelProto> runnable(
      ModelProto exported, UnaryOperator<ModelProto> adapt) {
    try {
      ModelProto.Builder model = adapt.apply(exported).toBuilder();
      GraphProto.Builder graph = model.getGraphBuilder();
      String output = "blindfold/floats";
      graph.addNode(
          Protos.node(
              "Cast",
              Map.of("to", TensorProto.DataType.FLOAT_VALUE),
              output,
              graph.getOutput(0).getName()));
      graph.getOutputBuilder(0).setName(output).clearType();
      return Optional.of(model.build());
    } catch (BadInputException cannotRun) {
      return Optional.empty();
    }
  }

  /** What a private model is held to: the file's own arithmetic, wherever ONNX Runtime has it. */
  public ModelProto original() {
    return quantised ? UnsignedWeights.in(TracedGraph.fold(original)) : original;
  }

  /** With float weights, and no rounding between the layers. */
  public ModelProto plain() {
    return quantised ? unquantised(false) : single;
  }

  /** For a quantised file: with float weights, and its rounding between the layers. */
  public Optional<ModelProto> rounded() {
    return quantised ? Optional.of(unquantised(true)) : Optional.empty();
  }

  private ModelProto unquantised(boolean rounds) {
    ModelProto operators = IntegerOperators.asFloats(TracedGraph.fold(single), rounds);
    return Roundings.asFloats(TracedGraph.fold(operators), rounds);
  }
}
