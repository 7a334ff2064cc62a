package dev.blindfold.compile.pad;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import dev.blindfold.client.internal.pad.PadPlan;
import dev.blindfold.client.internal.pad.Step;
import dev.blindfold.compile.ModelWriter;
import dev.blindfold.compile.linear.IntegerGraph;
import dev.blindfold.compile.linear.LinearLayer;
import dev.blindfold.compile.linear.Precision;
import dev.blindfold.compile.onnx.OnnxFile;
import dev.blindfold.compile.onnx.Protos;
import dev.blindfold.compile.onnx.Subgraph;
import dev.blindfold.compile.onnx.TracedGraph;
import dev.blindfold.compile.pad.WorkCount.Place;
import dev.blindfold.core.Json;
import dev.blindfold.core.Scheme;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.cost.OtherWork;
import dev.blindfold.core.layer.IntegerLayer;
import dev.blindfold.core.layer.KnownAnswers;
import dev.blindfold.core.layer.LinearShape;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.LayerCost;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a traced network into the server's integer graphs and the device's plan. */
final class PadCompiler {
  /**
   * Nodes that stay together.
   *
   * @param own the steps that compute them, or null if they are left to ONNX Runtime
   * @param movable whether ONNX Runtime may take them all the same, to keep a fragment whole
   */
  private record Task(List<NodeProto> nodes, Kernels.@Nullable Kernel own, boolean movable) {
    Stream<String> makes() {
      return nodes.stream().flatMap(node -> node.getOutputList().stream());
    }
  }

  private final TracedGraph graph;
  private final BiPredicate<LayerCost, Integer> offloads;
  private final Precision least;
  private final Values values;
  private final ModelWriter model = new ModelWriter(Scheme.PAD);
  private final List<Step> steps = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();
  private final List<String> widened = new ArrayList<>();
  private final List<String> kept = new ArrayList<>();
  private final List<LayerCost> costs = new ArrayList<>();

  private int layers;
  private int fragments;
  private boolean sends;

  private PadCompiler(
      TracedGraph graph, BiPredicate<LayerCost, Integer> offloads, Precision least) {
    this.graph = graph;
    this.offloads = offloads;
    this.least = least;
    this.values = new Values(graph);
  }

  static ModelWriter compile(
      TracedGraph graph, OffloadRule rule, Precision least, boolean suitsMpc) {
    PadCompiler compiler = new PadCompiler(graph, rule::offloads, least);
    List<Task> tasks = compiler.tasks();
    if (compiler.sends && !rule.accepts(compiler.costs, compiler.count(tasks).total(true))) {
      compiler = new PadCompiler(graph, (_, _) -> false, least);
      tasks = compiler.tasks();
    }
    return compiler.run(tasks, suitsMpc);
  }

  private WorkCount count(List<Task> tasks) {
    WorkCount count = new WorkCount(graph);
    for (Task task : tasks) {
      if (!task.movable) {
        count.layer(task.nodes, task.own == null ? Place.RUNTIME : Place.SERVER);
      } else {
        count.operator(task.nodes.getFirst(), fitsFragment(task) ? Place.RUNTIME : Place.KERNEL);
      }
    }
    return count;
  }

  private ModelWriter run(List<Task> tasks, boolean suitsMpc) {
    costs.forEach(model::layer);
    model.clientFile(OtherWork.FILE, Json.write(count(tasks).total(suitsMpc)).getBytes(UTF_8));
    schedule(tasks);
    OnnxFile.refuseIfAny(problems);
    int output = values.number(graph.output());
    KnownAnswers.LAYERS.forEach(this::addKnownAnswers);
    model.clientFile(
        PadPlan.FILE, Json.write(new PadPlan(values.specs(), steps, output)).getBytes(UTF_8));
    if (!widened.isEmpty()) {
      model.notice(
          "8-bit weights are too coarse, so these have 16 bits and two round trips each: "
              + String.join(", ", widened));
    }
    if (!kept.isEmpty()) {
      model.notice(
          "8-bit weights are too coarse, so these stay on the device: " + String.join(", ", kept));
    }
    return model;
  }

  private List<Task> tasks() {
    List<Task> tasks = new ArrayList<>();
    Set<String> folded = new HashSet<>();
    for (NodeProto node : graph.nodes()) {
      if (!folded.contains(node.getOutput(0))) {
        Task task =
            LinearLayer.at(node, graph)
                .map(this::place)
                .orElseGet(
                    () -> new Task(List.of(node), Kernels.of(node, graph).orElse(null), true));
        task.nodes.forEach(part -> folded.add(part.getOutput(0)));
        tasks.add(task);
      }
    }
    // What comes before the first request runs fastest in one piece, if it needs ONNX Runtime
    // anyway.
    List<Task> lead =
        takeReady(new ArrayList<>(tasks), made(tasks), task -> task.own == null || task.movable);
    if (lead.stream().anyMatch(task -> task.own == null)) {
      tasks.replaceAll(
          task -> lead.contains(task) ? new Task(task.nodes, null, task.movable) : task);
    }
    return tasks;
  }

  private static Set<String> made(List<Task> tasks) {
    return tasks.stream().flatMap(Task::makes).collect(Collectors.toCollection(HashSet::new));
  }

  /**
   * Takes turns between our own steps and fragments, each doing all that it can, since entering
   * ONNX Runtime costs time. A server can time what lies between two requests, so no fragment after
   * the first request gets a node that has a constant-time kernel.
   */
  private void schedule(List<Task> tasks) {
    Set<String> unmade = made(tasks);
    addFragment(takeReady(tasks, unmade, task -> task.own == null));
    while (!tasks.isEmpty()) {
      for (Task task : takeReady(tasks, unmade, task -> task.own != null)) {
        steps.addAll(requireNonNull(task.own).steps(values));
      }
      addFragment(takeReady(tasks, unmade, this::fitsFragment));
    }
  }

  private boolean fitsFragment(Task task) {
    return task.own == null
        || (task.movable && (!sends || Kernels.onlyReshapes(task.nodes.getFirst())));
  }

  /** Removes the wanted tasks that wait for no other kind. They are in an order that can run. */
  private static List<Task> takeReady(
      List<Task> tasks, Set<String> unmade, Predicate<Task> wanted) {
    List<Task> ready = new ArrayList<>();
    for (Iterator<Task> each = tasks.iterator(); each.hasNext(); ) {
      Task task = each.next();
      // The first never waits, even if a name inside one of its branches is a later value's too.
      if (wanted.test(task)
          && (task.equals(tasks.getFirst())
              || Collections.disjoint(unmade, Protos.reads(task.nodes.getFirst())))) {
        task.makes().forEach(unmade::remove);
        ready.add(task);
        each.remove();
      }
    }
    return ready;
  }

  private Task place(LinearLayer layer) {
    String name = "layer" + ++layers;
    LayerCost cost = layer.cost(name, true);
    boolean wanted = offloads.test(cost, 1);
    Precision precision = wanted ? precision(layer) : Precision.FLOATS;
    if (precision == Precision.FLOATS || !offloads.test(cost, precision.layers())) {
      if (wanted) {
        kept.add(name);
      }
      costs.add(cost.on(false));
      return new Task(layer.nodes(), null, false);
    }
    sends = true;
    List<IntegerLayer> parts = precision.quantise(layer.shape(), layer.weights(), layer.biases());
    if (!allFinite(parts.getFirst().scales()) || !allFinite(layer.biases())) {
      problems.add("the weights that make " + layer.output() + " are not all finite numbers");
    }
    String input = layer.input();
    String output = layer.output();
    LinearShape shape = layer.shape();
    addLayer(cost, parts.getFirst());
    if (parts.size() == 1) {
      return new Task(
          layer.nodes(),
          _ -> List.of(new Step.Linear(name, values.number(input), values.number(output), shape)),
          false);
    }
    widened.add(name);
    // The low bits are traffic, but no more of the network's own work.
    LayerCost low =
        new LayerCost(name + "-low", LayerCost.LOW_BITS, true, 0, 0, cost.inputs(), cost.outputs());
    addLayer(low, parts.getLast());
    return new Task(
        layer.nodes(),
        _ -> {
          int x = values.number(input);
          int coarse = values.like(output);
          int fine = values.like(output);
          return List.of(
              new Step.Linear(name, x, coarse, shape),
              new Step.Linear(low.name(), x, fine, shape),
              new Step.Add(coarse, fine, values.number(output)));
        },
        false);
  }

  private Precision precision(LinearLayer layer) {
    List<float[]> probes = graph.seen(layer.input()).stream().map(TensorData::floats).toList();
    return Collections.max(
        List.of(least, Precision.needed(layer.shape(), layer.weights(), probes)));
  }

  private void addLayer(LayerCost cost, IntegerLayer integers) {
    costs.add(cost);
    model.clientFile(
        new Step.Linear(cost.name(), 0, 0, integers.shape()).weightsFile(), integers.toBytes());
    model.clientFile(cost.name() + ClientFolder.GRAPH_HEAD, IntegerGraph.head(integers));
    model.serverGraph(cost.name(), IntegerGraph.of(integers));
  }

  /** A device that makes pads is held to them too. */
  private void addKnownAnswers(String name, IntegerLayer layer) {
    ModelProto onnx = IntegerGraph.of(layer);
    model.serverGraph(name, onnx);
    model.clientGraph(name, onnx);
  }

  private void addFragment(List<Task> tasks) {
    Subgraph fragment =
        new Subgraph(graph, tasks.stream().flatMap(task -> task.nodes.stream()).toList());
    if (fragment.outputs().isEmpty()) {
      return;
    }
    List<String> unsteady =
        Stream.concat(fragment.inputs().stream(), fragment.outputs().stream())
            .filter(value -> !graph.isValue(value))
            .toList();
    if (!unsteady.isEmpty()) {
      problems.add(
          String.join(", ", unsteady)
              + " must be kept outside ONNX Runtime between two steps, but has no fixed shape");
      return;
    }
    String name = "fragment" + ++fragments;
    Optional<ModelProto> batched = fragment.withFreeBatch();
    model.clientGraph(name, batched.orElseGet(fragment::forOneInput));
    steps.add(
        new Step.Fragment(
            name,
            fragment.inputs().stream().mapToInt(values::number).toArray(),
            fragment.outputs().stream().mapToInt(values::number).toArray(),
            batched.isPresent()));
  }

  private static boolean allFinite(float[] values) {
    return IntStream.range(0, values.length).allMatch(i -> Float.isFinite(values[i]));
  }
}
