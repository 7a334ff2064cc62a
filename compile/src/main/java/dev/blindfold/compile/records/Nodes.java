package dev.blindfold.compile.records;

import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import dev.blindfold.compile.onnx.Protos;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.table.Feature;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Adds nodes to a graph that is someone else's, under names that it cannot have. */
final class Nodes {
  private final GraphProto.Builder graph;
  private final String prefix;
  private int values;

  Nodes(GraphProto.Builder graph, String purpose) {
    this.graph = graph;
    this.prefix = "blindfold/" + purpose + "/";
  }

  String name() {
    return prefix + ++values;
  }

  String add(NodeProto node) {
    graph.addNode(node);
    return node.getOutput(0);
  }

  String add(String operator, Map<String, ?> attributes, String... inputs) {
    return add(Protos.node(operator, attributes, name(), inputs));
  }

  String add(String operator, String... inputs) {
    return add(operator, Map.of(), inputs);
  }

  String floats(DoubleStream elements, int... shape) {
    String name = name();
    graph.addInitializer(floats(name, elements, shape));
    return name;
  }

  static TensorProto floats(String name, DoubleStream elements, int... shape) {
    double[] all = elements.toArray();
    float[] values = new float[all.length];
    IntStream.range(0, all.length).forEach(i -> values[i] = (float) all[i]);
    return Protos.tensor(TensorData.ofFloats(shape, values)).setName(name).build();
  }

  String longs(int[] elements, int... shape) {
    TensorProto.Builder tensor = Protos.longs(name(), elements).toBuilder().clearDims();
    Arrays.stream(shape).forEach(tensor::addDims);
    graph.addInitializer(tensor);
    return tensor.getName();
  }

  /** The features of {@code input}, with the same roundings as {@link Feature#apply}. */
  String features(String input, int width, List<Feature> features, long opset) {
    int count = features.size();
    int terms = features.stream().mapToInt(feature -> feature.sources().length).max().orElseThrow();
    int[] sources = new int[count * terms];
    double[] weights = new double[sources.length];
    for (int i = 0; i < sources.length; i++) {
      Feature feature = features.get(i / terms);
      boolean spare = i % terms >= feature.sources().length;
      sources[i] = feature.sources()[spare ? 0 : i % terms];
      weights[i] = spare ? 0 : feature.weights()[i % terms];
    }
    String x = input;
    if (!Arrays.equals(sources, IntStream.range(0, width).toArray())
        || Arrays.stream(weights).anyMatch(weight -> weight != 1)) {
      x = add("Gather", Map.of("axis", 1), x, longs(sources, count, terms));
      x = add("Mul", x, floats(Arrays.stream(weights), count, terms));
      x =
          opset >= 13
              ? add("ReduceSum", Map.of("keepdims", 0), x, longs(new int[] {2}, 1))
              : add("ReduceSum", Map.of("keepdims", 0, "axes", new int[] {2}), x);
    }
    for (float missing :
        features.stream().filter(Feature::imputes).map(Feature::missing).distinct().toList()) {
      DoubleStream fills =
          features.stream()
              .mapToDouble(
                  one -> Float.compare(one.missing(), missing) == 0 ? one.fill() : missing);
      x =
          add(
              Protos.node("Imputer", Map.of("replaced_value_float", missing), name(), x).toBuilder()
                  .setDomain(Attributes.DOMAIN)
                  .addAttribute(Attributes.floats("imputed_value_floats", fills))
                  .build());
    }
    x = unlessAll(0, "Sub", x, features.stream().mapToDouble(Feature::offset).toArray());
    x = unlessAll(1, "Mul", x, features.stream().mapToDouble(Feature::scale).toArray());
    return unlessAll(0, "Add", x, features.stream().mapToDouble(Feature::shift).toArray());
  }

  private String unlessAll(double idle, String operator, String x, double[] operands) {
    return Arrays.stream(operands).allMatch(operand -> operand == idle)
        ? x
        : add(operator, x, floats(Arrays.stream(operands), operands.length));
  }
}
