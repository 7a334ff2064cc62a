package dev.blindfold.compile.mpc;

import static java.util.Objects.requireNonNull;

import ai.onnx.proto.OnnxMl.NodeProto;
import dev.blindfold.compile.linear.LinearLayer;
import dev.blindfold.compile.onnx.Pointwise;
import dev.blindfold.compile.onnx.Protos;
import dev.blindfold.compile.onnx.TracedGraph;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.layer.Window;
import dev.blindfold.core.mpc.Gate;
import dev.blindfold.core.mpc.Operation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The network's values so far, and what each kind of node makes of them. */
final class Values {
  private static final int BITS = Gate.MAX_BITS;

  /**
   * A narrow value may have one bit more than was asked for, and the product must still fit a gate.
   */
  private static final int PRODUCT_BITS = Gate.MAX_TOP - 1;

  private static final double SMALLEST_REACH = 1e-20;

  private final TracedGraph graph;
  private final ProgramBuilder program;
  private final Activations activations;
  private final Calibration calibration;
  private final boolean wideWeights;
  private final Map<String, Deferred> values = new HashMap<>();

  Values(
      TracedGraph graph,
      ProgramBuilder program,
      Shares input,
      Calibration calibration,
      boolean wideWeights) {
    this.graph = graph;
    this.program = program;
    this.activations = new Activations(program);
    this.calibration = calibration;
    this.wideWeights = wideWeights;
    put(graph.input(), plain(input, graph.input()));
  }

  void put(String name, Deferred value) {
    values.put(name, value);
  }

  Deferred take(String name) {
    return take(name, BITS);
  }

  /** A value that several nodes read is computed once, for the first of them. */
  private Deferred take(String name, int bits) {
    Deferred value = requireNonNull(values.get(name), name);
    if (graph.onlyReader(name).isEmpty()
        && !name.equals(graph.output())
        && (value.plain().isEmpty() || !value.isSum())) {
      value = settled(value, name, bits);
      values.put(name, value);
    }
    return value;
  }

  private Deferred settled(Deferred value, String name, int bits) {
    return plain(Scales.narrow(program, value, bits), name);
  }

  private Deferred plain(Shares shares, String name) {
    Channels channels = Channels.of(graph.shape(name));
    return Deferred.of(shares, channels, calibration.range(name, channels));
  }

  /** Narrow integers whose unit is steady in each of these channels. */
  private Shares narrow(String name, int bits, Channels steady) {
    Deferred value = take(name, bits);
    Shares shares =
        value.isSum()
                && value
                    .plain()
                    .filter(plain -> !plain.unit().isSteadyIn(steady, plain.size()))
                    .isPresent()
            ? value.plain().get()
            : Scales.narrow(program, value, bits);
    return shares.unit().isSteadyIn(steady, shares.size())
        ? shares
        : Scales.gated(program, plain(shares, name).asOneChannel(), bits);
  }

  private Shares narrow(String name) {
    return Scales.narrow(program, take(name), BITS);
  }

  Deferred linear(LinearLayer layer) {
    Shares source =
        narrow(
            layer.input(),
            LayerTerm.inputBits(layer, wideWeights),
            Channels.ofInput(layer.shape()));
    Channels channels = Channels.ofOutput(layer.shape());
    float[] biases = layer.biases();
    return Deferred.sum(
        List.of(LayerTerm.of(layer, source, wideWeights)),
        new Profile(
            channels, IntStream.range(0, biases.length).mapToDouble(o -> biases[o]).toArray()),
        channels,
        layer.shape().outputs(),
        calibration.range(layer.output(), channels));
  }

  Deferred clamp(String name, double floor, double ceiling) {
    Deferred value = take(name);
    Deferred clamped = value.clamped(floor, ceiling);
    return clamped.floor() < clamped.ceiling()
        ? clamped
        : settled(value, name, BITS).clamped(floor, ceiling);
  }

  Deferred sum(List<String> names, String result) {
    List<Deferred> parts = new ArrayList<>();
    Channels channels = null;
    for (String name : names) {
      Deferred part = take(name);
      // Layers must agree on their channels, and a plain value is rounded to the sum's unit, so it
      // must be narrow.
      boolean fits =
          part.isSum()
              && (!part.hasLayers() || channels == null || channels.equals(part.channels()))
              && part.terms().stream()
                  .allMatch(term ->
                      !(term instanceof Term.Plain(Shares shares)) || shares.span() <= 4 << BITS);
      parts.add(fits ? part : settled(part, name, BITS));
      channels = parts.getLast().hasLayers() ? part.channels() : channels;
    }
    Channels common = channels != null ? channels : Channels.of(graph.shape(result));
    int size = parts.getFirst().size();
    return Deferred.sum(
        parts.stream().flatMap(part -> part.terms().stream()).toList(),
        Profile.of(size, i -> parts.stream().mapToDouble(part -> part.bias().at(i)).sum()),
        common,
        size,
        calibration.range(result, common));
  }

  Deferred affine(Operators.Affine affine, String result) {
    Deferred value = take(affine.input(), BITS);
    if (value.absorbs(affine.factors(), affine.terms())) {
      return value.scaled(
          affine.factors(), affine.terms(), calibration.range(result, value.pooledChannels()));
    }
    Shares x = Scales.narrow(program, value, BITS);
    Deferred scaled = plain(x.times(affine.factors()), result);
    return Deferred.sum(
        scaled.terms(), affine.terms(), scaled.channels(), x.size(), scaled.range());
  }

  Deferred hardSigmoid(Operators.Affine line, String result) {
    // The result's own range is that after the clamp, which is all that the line must reach.
    return affine(line, result).clamped(0, 1);
  }

  Deferred curve(Pointwise function) {
    String name = function.input();
    Deferred x =
        unclamped(
            function.aloneReads(name) ? requireNonNull(values.get(name), name) : take(name), name);
    double reach =
        Math.min(Arrays.stream(x.range()).max().orElseThrow(), x.bounds().span(x.summed()));
    Curve curve =
        Curve.fit(
                function::at,
                Math.max(reach, SMALLEST_REACH),
                calibration.usual(function.output(), x.pooledChannels()))
            .orElseThrow(() -> Operators.refusal(function.nodes().stream()));
    return plain(activations.curve(x, curve), function.output());
  }

  Deferred leaky(String name, Profile slopes, String result) {
    return plain(activations.leaky(unclamped(take(name), name), slopes), result);
  }

  private Deferred unclamped(Deferred value, String name) {
    return value.isClamped() ? settled(value, name, BITS) : value;
  }

  /**
   * Where one value is spread over the other, as a weight for each channel is, it gives up the bits
   * that the product lacks.
   */
  Deferred product(List<String> names, String result) {
    List<String> bySize =
        names.stream()
            .sorted(Comparator.comparingInt(name -> Shapes.size(graph.shape(name))))
            .toList();
    boolean alike = Arrays.equals(graph.shape(names.getFirst()), graph.shape(names.getLast()));
    Shares larger = stretched(bySize.getLast(), alike ? PRODUCT_BITS / 2 : BITS, result);
    Shares smaller =
        stretched(bySize.getFirst(), Math.min(BITS, PRODUCT_BITS - larger.bits()), result);
    return plain(program.product(larger, smaller), result);
  }

  private Shares stretched(String name, int bits, String result) {
    Shares x = Scales.narrow(program, take(name), bits);
    int[] to = graph.shape(result);
    int[] own = graph.shape(name);
    int[] from =
        IntStream.range(own.length - to.length, own.length)
            .map(axis -> axis < 0 ? 1 : own[axis])
            .toArray();
    return Arrays.equals(from, to)
        ? x
        : program.move(x, new Operation.Broadcast(x.number(), from, to));
  }

  Deferred maxPool(String name, Window window) {
    Deferred value = take(name);
    return (value.pooledChannels().holdsPlanes(window.inputs())
            ? value
            : settled(value, name, BITS))
        .pooled(window);
  }

  Deferred averagePool(String name, Operators.Average average, String result) {
    Window window = average.window();
    int planes = Shapes.size(graph.shape(name)) / window.inputs();
    // The sum must leave a gate room to scale it.
    int bits = Math.min(BITS, Gate.MAX_TOP - 3 - Math.getExponent(window.taps()));
    return plain(
        program.averagePool(
            narrow(name, bits, new Channels(window.inputs(), planes)), window, average.divisors()),
        result);
  }

  Deferred transpose(NodeProto node) {
    int[] shape = graph.shape(node.getInput(0));
    int[] order =
        Protos.intsAttribute(
            node,
            "perm",
            IntStream.range(0, shape.length).map(axis -> shape.length - 1 - axis).toArray());
    Shares x = narrow(node.getInput(0));
    return plain(
        program.move(x, new Operation.Transpose(x.number(), shape, order)), node.getOutput(0));
  }

  Deferred concat(NodeProto node) {
    int[] shape = graph.shape(node.getOutput(0));
    int axis = Math.floorMod(Protos.intAttribute(node, "axis", 1), shape.length);
    return plain(
        program.concat(
            node.getInputList().stream().map(this::narrow).toList(),
            Shapes.size(Arrays.copyOf(shape, axis))),
        node.getOutput(0));
  }
}
