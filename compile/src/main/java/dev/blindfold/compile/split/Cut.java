package dev.blindfold.compile.split;

import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import dev.blindfold.client.internal.split.Perturbation;
import dev.blindfold.compile.ImportTarget;
import dev.blindfold.compile.ModelWriter;
import dev.blindfold.compile.Part;
import dev.blindfold.compile.linear.LinearLayer;
import dev.blindfold.compile.onnx.OnnxFile;
import dev.blindfold.compile.onnx.Protos;
import dev.blindfold.compile.onnx.Subgraph;
import dev.blindfold.compile.onnx.TracedGraph;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.model.GraphSpec;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where to cut an imported network, and the fixed noise to add there.
 *
 * @param at the name of a value or a node; null for the deepest cut that leaves the server its
 *     share
 * @param sigma null for a quarter of the features' root mean square on a probe input
 */
public record Cut(@Nullable String at, double mean, @Nullable Double sigma)
    implements ImportTarget {
  /** The most of the multiply-adds that a cut chosen here leaves on the device. */
  private static final double DEVICE_SHARE = 0.15;

  public Cut {
    BadInputException.requireRange("the noise's mean", mean, -1e6, 1e6);
    if (sigma != null) {
      BadInputException.requireRange("sigma", sigma, 0, 1e6);
    }
  }

  @Override
  public ModelWriter compile(TracedGraph graph, Preprocessing input) {
    List<NodeProto> nodes = graph.nodes();
    // How many nodes come before each place where one float value carries everything.
    Map<String, Integer> places = new LinkedHashMap<>();
    Set<String> live = new HashSet<>(Set.of(graph.input()));
    for (int count = 1; count < nodes.size(); count++) {
      Set<String> needed =
          nodes.subList(count, nodes.size()).stream()
              .flatMap(node -> Protos.reads(node).stream())
              .collect(Collectors.toSet());
      live.addAll(nodes.get(count - 1).getOutputList());
      live.retainAll(needed);
      if (live.size() == 1 && graph.isFloatValue(live.iterator().next())) {
        places.put(live.iterator().next(), count);
      }
    }
    long[] work = new long[nodes.size() + 1];
    for (int i = 0; i < nodes.size(); i++) {
      work[i + 1] = work[i] + LinearLayer.multiplyAdds(nodes.get(i), graph);
    }
    places.values().removeIf(count -> work[count] == 0 || work[count] == work[nodes.size()]);
    if (places.isEmpty()) {
      OnnxFile.refuseIfAny(
          List.of("it has no place between two linear layers where one value carries everything"));
    }
    int count =
        at != null
            ? named(places, nodes)
            : places.values().stream()
                .filter(place ->
                    work[place]
                        <= Math.max(
                            DEVICE_SHARE * work[nodes.size()],
                            (double) work[Collections.min(places.values())]))
                .max(Integer::compare)
                .orElseThrow();
    float[] probe =
        graph.seen(new Subgraph(graph, nodes.subList(0, count)).outputs().get(0)).get(0).floats();
    double deviation =
        sigma != null
            ? sigma
            : Math.sqrt(
                    IntStream.range(0, probe.length)
                        .mapToDouble(i -> (double) probe[i] * probe[i])
                        .average()
                        .orElse(0))
                / 4;
    Part body = part(graph, nodes.subList(count, nodes.size()), work[nodes.size()] - work[count]);
    return SplitCompiler.compile(
        part(graph, nodes.subList(0, count), work[count]),
        new Perturbation(body.inputShape(), new float[] {(float) mean}, deviation, new int[0][]),
        body,
        null,
        true);
  }

  @Override
  public boolean addsNoise() {
    return sigma == null || sigma > 0;
  }

  private int named(Map<String, Integer> places, List<NodeProto> nodes) {
    return places.entrySet().stream()
        .filter(place ->
            place.getKey().equals(at) || nodes.get(place.getValue() - 1).getName().equals(at))
        .findAny()
        .orElseThrow(() ->
            new BadInputException(
                "the model cannot be cut at "
                    + at
                    + "; it can at "
                    + String.join(", ", places.keySet())))
        .getValue();
  }

  private static Part part(TracedGraph graph, List<NodeProto> nodes, long multiplyAdds) {
    Subgraph subgraph = new Subgraph(graph, nodes);
    ModelProto.Builder model =
        subgraph
            .withFreeBatch()
            .orElseThrow(() ->
                new BadInputException(
                    "the model cannot be split: its batch is fixed; export it with a free"
                        + " batch, or use the pad scheme"))
            .toBuilder();
    // The wire fixes what the two ends are called, so any other use of those names makes way.
    UnaryOperator<String> rename =
        name ->
            name.equals(subgraph.inputs().get(0))
                ? GraphSpec.INPUT
                : name.equals(subgraph.outputs().get(0))
                    ? GraphSpec.OUTPUT
                    : name.equals(GraphSpec.INPUT) || name.equals(GraphSpec.OUTPUT)
                        ? "blindfold/inner_" + name
                        : name;
    GraphProto.Builder renamed = model.getGraphBuilder();
    renamed.getInputBuilder(0).setName(GraphSpec.INPUT);
    renamed.getOutputBuilder(0).setName(GraphSpec.OUTPUT);
    for (int i = 0; i < renamed.getNodeCount(); i++) {
      renamed.setNode(i, Protos.renamed(renamed.getNode(i), rename));
    }
    return new Part(
        model.build(),
        multiplyAdds,
        renamed.getInitializerList().stream()
            .mapToLong(weights -> Shapes.size(Protos.shapeOf(weights)))
            .sum());
  }
}
