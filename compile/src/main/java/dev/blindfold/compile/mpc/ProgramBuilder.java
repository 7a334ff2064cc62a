package dev.blindfold.compile.mpc;

import dev.blindfold.compile.ModelWriter;
import dev.blindfold.compile.linear.IntegerGraph;
import dev.blindfold.compile.linear.LinearLayer;
import dev.blindfold.core.cost.GateCosts;
import dev.blindfold.core.layer.IntegerLayer;
import dev.blindfold.core.layer.Window;
import dev.blindfold.core.model.LayerCost;
import dev.blindfold.core.mpc.Gate;
import dev.blindfold.core.mpc.Operation;
import dev.blindfold.core.mpc.Program;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Writes the servers' program a step at a time, and carries each value's unit and bounds along. */
final class ProgramBuilder {
  private final ModelWriter model;
  private final int inputs;
  private final List<Operation> steps = new ArrayList<>();
  private final Set<List<?>> passes = new HashSet<>();
  private int layers;
  private int gates;

  ProgramBuilder(ModelWriter model, int inputs) {
    this.model = model;
    this.inputs = inputs;
  }

  Program build() {
    return new Program(inputs, List.copyOf(steps));
  }

  private int add(Operation step, int inputSize) {
    for (Gate gate : step.gates(inputSize)) {
      model.layer(GateCosts.entry("gate" + ++gates, gate));
    }
    steps.add(step);
    return steps.size();
  }

  /** The input, which the device sends as whole units counted up from {@code -zero}. */
  Shares input(double unit, int zero) {
    return shifted(
        new Shares(
            add(Program.INPUT_GATE, inputs),
            inputs,
            Profile.of(unit),
            Profile.of(0),
            Profile.of((1 << Program.INPUT_BITS) - 1)),
        Profile.of(-zero));
  }

  /** Adds whole numbers. */
  Shares shifted(Shares x, Profile by) {
    return by.stream().allMatch(term -> term == 0)
        ? x
        : new Shares(
            add(
                new Operation.Combine(
                    new int[] {x.number()}, List.of(Profile.of(1).periodic()), by.periodic()),
                x.size()),
            x.size(),
            x.unit(),
            Profile.of(x.size(), i -> x.low().at(i) + by.at(i)),
            Profile.of(x.size(), i -> x.high().at(i) + by.at(i)));
  }

  /**
   * The sum in these units, plus {@code offset}; or nothing, and no step, if some input could make
   * it overflow.
   */
  Optional<Shares> sum(Deferred value, double[] units, IntToDoubleFunction offset) {
    Channels channels = value.channels();
    int size = value.summed();
    List<Term.Fixed> parts =
        value.terms().stream().flatMap(term -> term.fix(units, channels).stream()).toList();
    Profile bias =
        Profile.of(
            size,
            i -> Math.rint(value.bias().at(i) / units[channels.at(i)] + offset.applyAsDouble(i)));
    Term.Bounds bounds =
        parts.stream()
            .map(Term.Fixed::shiftedBounds)
            .reduce(new Term.Bounds(bias::at, bias::at), Term.Bounds::plus);
    Profile low = Profile.of(size, bounds.low());
    Profile high = Profile.of(size, bounds.high());
    if (!parts.stream().allMatch(part -> part.fits(size))
        || !DoubleStream.concat(low.stream(), high.stream())
            .allMatch(bound -> Math.abs(bound) < Gate.LIMIT)) {
      return Optional.empty();
    }
    int[] numbers = parts.stream().mapToInt(part -> compute(part, size)).toArray();
    return Optional.of(
        new Shares(
            add(
                new Operation.Combine(
                    numbers,
                    parts.stream()
                        .map(part -> (part.cut() == 0 ? part.factors() : Profile.of(1)).periodic())
                        .toList(),
                    bias.periodic()),
                size),
            size,
            new Profile(channels, units),
            low,
            high));
  }

  /** A part's factors are left to the sum, unless it is shifted. */
  private int compute(Term.Fixed part, int size) {
    int number = part.layer() == null ? part.source().number() : layer(part.layer(), part.source());
    if (part.cut() == 0) {
      return number;
    }
    int scaled =
        add(
            new Operation.Combine(
                new int[] {number}, List.of(part.factors().periodic()), Profile.of(0).periodic()),
            size);
    return add(new Operation.Shift(scaled, part.cut()), size);
  }

  private int layer(IntegerLayer layer, Shares source) {
    String name = "layer" + ++layers;
    LayerCost cost = LinearLayer.cost(layer.shape(), name, true);
    // A layer that takes two passes is the same shape on the same value twice.
    model.layer(passes.add(List.of(source.number(), layer.shape())) ? cost : cost.ofLowBits());
    return add(
        new Operation.Linear(source.number(), model.serverGraph(name, IntegerGraph.of(layer))),
        source.size());
  }

  Shares clamp(Shares y, int top, int bits) {
    return new Shares(
        add(new Operation.Clamp(y.number(), top, bits), y.size()),
        y.size(),
        Profile.of(y.size(), i -> Math.scalb(y.unit().at(i), top - bits)),
        Profile.of(0),
        Profile.of(1 << bits));
  }

  Shares shift(Shares y, int cut) {
    return new Shares(
        add(new Operation.Shift(y.number(), cut), y.size()),
        y.size(),
        y.unit().map(unit -> Math.scalb(unit, cut)),
        y.low().map(low -> Math.floor(Math.scalb(low, -cut))),
        y.high().map(high -> Math.ceil(Math.scalb(high, -cut))));
  }

  /** The two must span at most 2²⁹ between them. */
  Shares product(Shares a, Shares b) {
    int size = a.size();
    IntFunction<DoubleStream> corners =
        i ->
            DoubleStream.of(a.low().at(i), a.high().at(i))
                .flatMap(end -> DoubleStream.of(end * b.low().at(i), end * b.high().at(i)));
    return new Shares(
        add(new Operation.Product(new int[] {a.number(), b.number()}), size),
        size,
        a.times(b.unit()).unit(),
        Profile.of(size, i -> corners.apply(i).min().orElseThrow()),
        Profile.of(size, i -> corners.apply(i).max().orElseThrow()));
  }

  /** Of a place from 0 to 2^bits. */
  Shares spline(Shares place, int bits, int[] heights, int[] slopes, double unit) {
    DoubleSummaryStatistics ends =
        IntStream.range(0, heights.length)
            .boxed()
            .flatMapToDouble(knot ->
                DoubleStream.of(-1, 1)
                    .map(side -> heights[knot] + side * Math.scalb((double) slopes[knot], bits)))
            .summaryStatistics();
    return new Shares(
        add(new Operation.Spline(place.number(), bits, heights, slopes), place.size()),
        place.size(),
        Profile.of(unit),
        Profile.of(ends.getMin()),
        Profile.of(ends.getMax()));
  }

  /** Down the window and then along it. The unit must be positive, and steady in each plane. */
  Shares maxPool(Shares x, Window window) {
    Window.Axis rows = window.rows();
    Window.Axis columns = window.columns();
    double spread = x.high().stream().max().orElseThrow() - x.low().stream().min().orElseThrow();
    // The bits that a comparison leaves out can add one to those that it keeps.
    int top = Math.clamp(Math.getExponent(spread + 256) + 1, Gate.COMPARED_BITS, Integer.SIZE - 1);
    int planes = x.size() / window.inputs();
    int down =
        add(
            new Operation.MaxPool(x.number(), new Window(rows, unmoved(columns.inputs())), top),
            x.size());
    int along =
        add(
            new Operation.MaxPool(down, new Window(unmoved(rows.outputs()), columns), top),
            planes * rows.outputs() * columns.inputs());
    return pooled(along, x, window, _ -> 1, 1);
  }

  private static Window.Axis unmoved(int size) {
    return new Window.Axis(size, size, 1, 1, 1, 0);
  }

  /** A sum, with the division left to its unit, which must be steady in each plane. */
  Shares averagePool(Shares x, Window window, IntUnaryOperator divisors) {
    return pooled(
        add(new Operation.SumPool(x.number(), window), x.size()),
        x,
        window,
        divisors,
        window.taps());
  }

  private static Shares pooled(
      int number, Shares x, Window window, IntUnaryOperator divisors, int terms) {
    Channels planes = new Channels(window.inputs(), x.size() / window.inputs());
    double[] low = planes.reduce(x.size(), i -> terms * Math.min(0, x.low().at(i)), Math::min);
    double[] high = planes.reduce(x.size(), i -> terms * Math.max(0, x.high().at(i)), Math::max);
    int outputs = window.outputs();
    int size = planes.count() * outputs;
    return new Shares(
        number,
        size,
        Profile.of(
            size, i -> x.unit().at(i / outputs * planes.run()) / divisors.applyAsInt(i % outputs)),
        Profile.of(size, i -> low[i / outputs]),
        Profile.of(size, i -> high[i / outputs]));
  }

  Shares move(Shares x, Operation.Move step) {
    int[] sources = step.sources();
    return moved(
        add(step, x.size()), sources.length, profile -> i -> profile.apply(x).at(sources[i]));
  }

  Shares concat(List<Shares> values, int parts) {
    int size = values.stream().mapToInt(Shares::size).sum();
    Operation step =
        new Operation.Concat(values.stream().mapToInt(Shares::number).toArray(), parts);
    return moved(
        add(step, size),
        size,
        profile ->
            i -> {
              int within = i % (size / parts);
              for (Shares value : values) {
                int length = value.size() / parts;
                if (within < length) {
                  return profile.apply(value).at(i / (size / parts) * length + within);
                }
                within -= length;
              }
              throw new IndexOutOfBoundsException(i);
            });
  }

  private static Shares moved(
      int number, int size, Function<Function<Shares, Profile>, IntToDoubleFunction> move) {
    return new Shares(
        number,
        size,
        Profile.of(size, move.apply(Shares::unit)),
        Profile.of(size, move.apply(Shares::low)),
        Profile.of(size, move.apply(Shares::high)));
  }
}
