package dev.blindfold.compile.mpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import ai.onnx.proto.OnnxMl.NodeProto;
import dev.blindfold.client.internal.mpc.MpcPlan;
import dev.blindfold.compile.ModelWriter;
import dev.blindfold.compile.linear.IntegerGraph;
import dev.blindfold.compile.linear.LinearLayer;
import dev.blindfold.compile.onnx.Pointwise;
import dev.blindfold.compile.onnx.Protos;
import dev.blindfold.compile.onnx.TracedGraph;
import dev.blindfold.core.Input;
import dev.blindfold.core.Json;
import dev.blindfold.core.Scheme;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.layer.KnownAnswers;
import dev.blindfold.core.mpc.Program;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns a traced network into the servers' program and the device's few numbers. */
final class MpcCompiler {
  private static final int BITS = Program.INPUT_BITS;

  /** In convolutions. */
  private static final int DEEP = 32;

  /** What some nodes do to the values so far. */
  record Action(String output, List<String> inputs, Function<Values, Deferred> result) {}

  private MpcCompiler() {}

  /** What the servers do to get the {@code last} value, and what the device then does to it. */
  record Reading(List<Action> actions, String last, MpcPlan.Ending ending) {}

  static Reading read(TracedGraph graph) {
    Operators operators = new Operators(graph);
    List<NodeProto> nodes = new ArrayList<>(graph.nodes());
    MpcPlan.Ending ending = MpcPlan.Ending.NONE;
    String last = graph.output();
    for (Optional<NodeProto> node = graph.producer(last);
        node.isPresent();
        node = graph.producer(last)) {
      MpcPlan.Ending own = ending(node.get(), graph);
      if (!operators.isReshape(node.get())
          && (own == MpcPlan.Ending.NONE || ending != MpcPlan.Ending.NONE)) {
        break;
      }
      ending = own == MpcPlan.Ending.NONE ? ending : own;
      nodes.remove(node.get());
      last = node.get().getInput(0);
    }

    return new Reading(actions(nodes, last, operators), last, ending);
  }

  static ModelWriter compile(
      TracedGraph graph, Preprocessing input, List<? extends Input> samples, boolean wideWeights) {
    Reading reading = read(graph);
    ModelWriter model = new ModelWriter(Scheme.MPC);
    ProgramBuilder program = new ProgramBuilder(model, Shapes.size(graph.shape(graph.input())));
    double[] range = input.range();
    double unit = (range[1] - range[0]) / ((1 << BITS) - 2);
    int zero = (int) Math.ceil(-range[0] / unit);

    Values values =
        new Values(
            graph,
            program,
            program.input(unit, zero),
            new Calibration(graph, input, samples),
            wideWeights || magnifiesRounding(graph));
    reading.actions.forEach(action -> values.put(action.output, action.result.apply(values)));
    Shares answer = Scales.answer(program, values.take(reading.last));
    KnownAnswers.LAYERS.forEach((name, layer) -> model.serverGraph(name, IntegerGraph.of(layer)));
    model.program(program.build());
    model.clientFile(
        MpcPlan.FILE,
        Json.write(
                new MpcPlan(
                    unit,
                    zero,
                    IntStream.range(0, answer.size()).mapToDouble(answer.unit()::at).toArray(),
                    reading.ending))
            .getBytes(UTF_8));
    return model;
  }

  /** Deep networks and depthwise layers magnify the rounding of 8-bit weights. */
  private static boolean magnifiesRounding(TracedGraph graph) {
    return graph.nodes().stream().filter(node -> Protos.operator(node).equals("Conv")).count()
            >= DEEP
        || graph.nodes().stream()
            .anyMatch(node ->
                Protos.intAttribute(node, "group", 1) > 1
                    && Protos.intAttribute(node, "group", 1) == graph.shape(node.getInput(0))[1]);
  }

  /**
   * What the {@code last} value needs, in order. A layer or a curve stands for all of its nodes.
   */
  private static List<Action> actions(List<NodeProto> nodes, String last, Operators operators) {
    TracedGraph graph = operators.graph();
    Map<String, Action> joint = new HashMap<>();
    List<NodeProto> loose = new ArrayList<>(nodes);
    for (NodeProto node : nodes) {
      LinearLayer.at(node, graph)
          .ifPresent(layer -> {
            loose.removeAll(layer.nodes());
            joint.put(
                layer.output(),
                new Action(layer.output(), List.of(layer.input()), it -> it.linear(layer)));
          });
    }
    for (Pointwise curve : Pointwise.curvesIn(graph, loose)) {
      joint.put(
          curve.output(),
          new Action(curve.output(), List.of(curve.input()), it -> it.curve(curve)));
    }

    List<Action> actions = new ArrayList<>();
    List<NodeProto> refused = new ArrayList<>();
    Set<String> needed = new HashSet<>(Set.of(last));
    for (NodeProto node : nodes.reversed()) {
      if (node.getOutputList().stream().anyMatch(needed::contains)) {
        String y = node.getOutput(0);
        Optional<Action> action =
            Optional.ofNullable(joint.get(y))
                .or(() ->
                    result(node, operators)
                        .map(result -> new Action(y, node.getInputList(), result)));
        action.ifPresentOrElse(actions::add, () -> refused.add(node));
        needed.addAll(action.isPresent() ? action.get().inputs : Protos.reads(node));
      }
    }
    if (!refused.isEmpty()) {
      throw Operators.refusal(refused.stream());
    }
    return actions.reversed();
  }

  /** What the device can do for a network, if it is the last thing done. */
  private static MpcPlan.Ending ending(NodeProto node, TracedGraph graph) {
    String operator = Protos.operator(node);
    if (operator.equals("Sigmoid")) {
      return MpcPlan.Ending.SIGMOID;
    }
    if (!Set.of("Softmax", "LogSoftmax").contains(operator)) {
      return MpcPlan.Ending.NONE;
    }
    // Which axes it runs over depends on the opset, so look at what it gave.
    boolean logarithms = operator.equals("LogSoftmax");
    float[] seen = graph.seen(node.getOutput(0)).getFirst().floats();
    boolean overAll =
        Math.abs(
                IntStream.range(0, seen.length)
                        .mapToDouble(i -> logarithms ? Math.exp(seen[i]) : seen[i])
                        .sum()
                    - 1)
            < 0.01;
    return !overAll
        ? MpcPlan.Ending.NONE
        : logarithms ? MpcPlan.Ending.LOG_SOFTMAX : MpcPlan.Ending.SOFTMAX;
  }

  private static Optional<Function<Values, Deferred>> result(NodeProto node, Operators operators) {
    String y = node.getOutput(0);
    if (node.getInputCount() == 0 || !operators.graph().isValue(y)) {
      return Optional.empty();
    }
    Optional<Function<Values, Deferred>> affine =
        operators.affine(node).map(found -> it -> it.affine(found, y));
    String x = node.getInput(0);
    if (affine.isPresent() || !operators.graph().isValue(x)) {
      return affine;
    }
    return Stream.<Optional<Function<Values, Deferred>>>of(
            when(operators.isReshape(node), it -> it.take(x)),
            when(operators.isSum(node), it -> it.sum(node.getInputList(), y)),
            when(operators.isProduct(node), it -> it.product(node.getInputList(), y)),
            when(operators.isConcat(node), it -> it.concat(node)),
            when(Protos.operator(node).equals("Transpose"), it -> it.transpose(node)),
            operators.clamp(node).map(limits -> it -> it.clamp(x, limits[0], limits[1])),
            operators.hardSigmoid(node).map(line -> it -> it.hardSigmoid(line, y)),
            operators.leak(node).map(slopes -> it -> it.leaky(x, slopes, y)),
            operators.maxPool(node).map(window -> it -> it.maxPool(x, window)),
            operators.averagePool(node).map(average -> it -> it.averagePool(x, average, y)))
        .flatMap(Optional::stream)
        .findFirst();
  }

  private static Optional<Function<Values, Deferred>> when(
      boolean fits, Function<Values, Deferred> result) {
    return fits ? Optional.of(result) : Optional.empty();
  }
}
