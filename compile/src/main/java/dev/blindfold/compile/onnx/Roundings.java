package dev.blindfold.compile.onnx;

import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Replaces each QuantizeLinear and DequantizeLinear of an activation by a Clip to the range that it
 * could hold. The range must stay, because quantisers leave out a ReLU that it implies.
 */
final class Roundings {
  /** These give the same on integers as on the floats that those stand for. */
  private static final Set<String> SELECTIONS =
      Set.of(
          "Identity",
          "Reshape",
          "Flatten",
          "Squeeze",
          "Unsqueeze",
          "Transpose",
          "Gather",
          "Slice",
          "Split",
          "MaxPool");

  private static final Set<String> AVERAGES = Set.of("AveragePool", "GlobalAveragePool");

  /** A range counts as held if it overhangs by no more steps than these. */
  private static final double OVERHANG = 1.01;

  /** The floats that a quantised value stands for. */
  private record Real(String name, Grid grid) {}

  private record Range(double floor, double ceiling) {}

  private final Rewrite graph;
  private final boolean rounds;
  private final Map<String, Real> reals = new HashMap<>();
  private final Map<String, Range> ranges = new HashMap<>();

  private Roundings(ModelProto model, boolean rounds) {
    this.graph = new Rewrite(model, "rounding");
    this.rounds = rounds && graph.opset() >= 11;
  }

  /** With {@code rounds}, the values are still rounded, but as floats. */
  static ModelProto asFloats(ModelProto model, boolean rounds) {
    Roundings roundings = new Roundings(model, rounds);
    model.getGraph().getNodeList().forEach(roundings::rewrite);
    return roundings.graph.finish();
  }

  /**
   * Integer nodes are kept beside their float twins, and dropped at the end if nothing reads them.
   */
  private void rewrite(NodeProto node) {
    if (node.getOpType().equals("DequantizeLinear")) {
      Grid.of(node, graph).ifPresentOrElse(grid -> dequantise(node, grid), () -> graph.keep(node));
      return;
    }
    graph.keep(node);
    String operator = node.getOpType();
    if (operator.equals("QuantizeLinear")) {
      Grid.of(node, graph).ifPresent(grid -> quantise(node, grid));
    } else if (operator.equals("Softmax") || operator.equals("Sigmoid")) {
      ranges.put(node.getOutput(0), new Range(0, 1));
    } else if (SELECTIONS.contains(operator)) {
      select(node);
    } else if (AVERAGES.contains(operator)) {
      inheritRange(node.getInput(0), node.getOutput(0));
    }
  }

  private void quantise(NodeProto node, Grid grid) {
    String value = node.getInput(0);
    Range known = ranges.get(value);
    if (known == null
        || known.floor < grid.floor() - OVERHANG * grid.scale()
        || known.ceiling > grid.ceiling() + OVERHANG * grid.scale()) {
      value =
          graph.opset() >= 11
              ? graph.node("Clip", value, graph.scalar(grid.floor()), graph.scalar(grid.ceiling()))
              : graph.node("Clip", Map.of("min", grid.floor(), "max", grid.ceiling()), value);
      ranges.put(value, new Range(grid.floor(), grid.ceiling()));
    }
    String clipped = value;
    if (rounds) {
      String step = graph.scalar(grid.scale());
      value = graph.node("Mul", graph.node("Round", graph.node("Div", value, step)), step);
      inheritRange(clipped, value);
    }
    reals.put(node.getOutput(0), new Real(value, grid));
  }

  private void dequantise(NodeProto node, Grid grid) {
    Real real = reals.get(node.getInput(0));
    if (real != null && real.grid.readsLike(grid)) {
      graph.define(node.getOutput(0), real.name);
      inheritRange(real.name, node.getOutput(0));
    } else {
      String steps = graph.node("Sub", graph.floats(node.getInput(0)), graph.scalar(grid.zero()));
      graph.define(node.getOutput(0), graph.node("Mul", steps, graph.scalar(grid.scale())));
    }
  }

  private void select(NodeProto node) {
    if (node.getOpType().equals("MaxPool") && node.getOutputCount() > 1) {
      return;
    }
    node.getOutputList().forEach(output -> inheritRange(node.getInput(0), output));
    Real real = reals.get(node.getInput(0));
    if (real != null) {
      NodeProto.Builder twin = node.toBuilder().clearName().setInput(0, real.name);
      for (int i = 0; i < node.getOutputCount(); i++) {
        twin.setOutput(i, graph.fresh());
        reals.put(node.getOutput(i), new Real(twin.getOutput(i), real.grid));
        inheritRange(real.name, twin.getOutput(i));
      }
      graph.keep(twin.build());
    }
  }

  private void inheritRange(String from, String to) {
    Optional.ofNullable(ranges.get(from)).ifPresent(range -> ranges.put(to, range));
  }
}
