package dev.blindfold.core.mpc;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.layer.Window;
import dev.blindfold.core.model.GraphSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** One step of a {@link Program}. It reads values by number, and its result is the next value. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "step")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Operation.Linear.class, name = "linear"),
  @JsonSubTypes.Type(value = Operation.Combine.class, name = "combine"),
  @JsonSubTypes.Type(value = Operation.Clamp.class, name = "clamp"),
  @JsonSubTypes.Type(value = Operation.Shift.class, name = "shift"),
  @JsonSubTypes.Type(value = Operation.Product.class, name = "product"),
  @JsonSubTypes.Type(value = Operation.Spline.class, name = "spline"),
  @JsonSubTypes.Type(value = Operation.Broadcast.class, name = "broadcast"),
  @JsonSubTypes.Type(value = Operation.MaxPool.class, name = "max_pool"),
  @JsonSubTypes.Type(value = Operation.SumPool.class, name = "sum_pool"),
  @JsonSubTypes.Type(value = Operation.Negative.class, name = "negative"),
  @JsonSubTypes.Type(value = Operation.Sparse.class, name = "sparse"),
  @JsonSubTypes.Type(value = Operation.Paths.class, name = "paths"),
  @JsonSubTypes.Type(value = Operation.Transpose.class, name = "transpose"),
  @JsonSubTypes.Type(value = Operation.Concat.class, name = "concat")
})
public sealed interface Operation {
  int[] inputs();

  /** The result's size for one input, given those of {@link #inputs}; 0 if they do not fit. */
  int size(int[] sizes);

  /** Its gates in order, given the number of values in a batch of its first input. */
  default List<Gate> gates(int count) {
    return List.of();
  }

  /** A step that reads one value. */
  sealed interface Unary extends Operation {
    int input();

    @Override
    default int[] inputs() {
      return new int[] {input()};
    }
  }

  /** An integer layer, which each party runs on its own share. */
  record Linear(int input, GraphSpec graph) implements Unary {
    @Override
    public int size(int[] sizes) {
      return graph.input().bytes() == 4L * sizes[0] ? (int) (graph.output().bytes() / 4) : 0;
    }
  }

  /** The sum of each input times its factors, and of the bias. */
  record Combine(int[] inputs, List<Periodic> factors, Periodic bias) implements Operation {
    @Override
    public int size(int[] sizes) {
      return factors.size() == sizes.length
              && Arrays.stream(sizes).allMatch(size -> size == sizes[0])
              && bias.divides(sizes[0])
              && factors.stream().allMatch(each -> each.divides(sizes[0]))
          ? sizes[0]
          : 0;
    }
  }

  /** Shift, ReLU and saturation: see {@link Gate.Kind#CLAMP}. */
  record Clamp(int input, int top, int bits) implements Unary {
    @Override
    public int size(int[] sizes) {
      return sizes[0];
    }

    @Override
    public List<Gate> gates(int count) {
      return List.of(new Gate(Gate.Kind.CLAMP, count, top, bits));
    }
  }

  /** Cuts off the low bits: see {@link Gate.Kind#SHIFT}. */
  record Shift(int input, int cut) implements Unary {
    @Override
    public int size(int[] sizes) {
      return sizes[0];
    }

    @Override
    public List<Gate> gates(int count) {
      return List.of(new Gate(Gate.Kind.SHIFT, count, Gate.MAX_TOP + 1, Gate.MAX_TOP + 1 - cut));
    }
  }

  /** Two values of one size, multiplied element by element. */
  record Product(int[] inputs) implements Operation {
    @Override
    public int size(int[] sizes) {
      return sizes.length == 2 && sizes[0] == sizes[1] ? sizes[0] : 0;
    }

    @Override
    public List<Gate> gates(int count) {
      return List.of(new Gate(Gate.Kind.PRODUCT, count, 1, 1));
    }
  }

  /**
   * A smooth function of a value from 0 to 2^bits: see {@link Gate.Kind#SPLINE}.
   *
   * @param slopes each knot's rise over a 2^bits-th of the way to the next
   */
  record Spline(int input, int bits, int[] heights, int[] slopes) implements Unary {
    @Override
    public int size(int[] sizes) {
      return Integer.bitCount(heights.length) == 1 && slopes.length == heights.length
          ? sizes[0]
          : 0;
    }

    @Override
    public List<Gate> gates(int count) {
      int knotBits = Integer.numberOfTrailingZeros(heights.length);
      return List.of(new Gate(Gate.Kind.SPLINE, count, bits + knotBits, knotBits));
    }
  }

  /**
   * A knock-out between the taps of a window that is one row or one column.
   *
   * @param top differences are below 2 to this power
   */
  record MaxPool(int input, Window window, int top) implements Unary {
    @Override
    public int size(int[] sizes) {
      return pooled(sizes[0], window);
    }

    @Override
    public List<Gate> gates(int count) {
      List<Gate> gates = new ArrayList<>();
      for (int left = window.taps(); left > 1; left -= left / 2) {
        gates.add(
            new Gate(
                Gate.Kind.POSITIVE_PART,
                Shapes.size(pooled(count, window), left / 2),
                top,
                Gate.COMPARED_BITS));
      }
      return gates;
    }
  }

  /** The sum under each window. */
  record SumPool(int input, Window window) implements Unary {
    @Override
    public int size(int[] sizes) {
      return pooled(sizes[0], window);
    }
  }

  /** An exact comparison with zero: see {@link Gate.Kind#NEGATIVE}. */
  record Negative(int input, int top) implements Unary {
    @Override
    public int size(int[] sizes) {
      return sizes[0];
    }

    @Override
    public List<Gate> gates(int count) {
      return List.of(new Gate(Gate.Kind.NEGATIVE, count, top, top));
    }
  }

  /**
   * A layer of 32-bit weights. Each output is its bias plus the next of its number of {@code
   * terms}.
   */
  record Sparse(int input, int[] terms, int[] sources, int[] weights, int[] biases)
      implements Unary {
    @Override
    public int size(int[] sizes) {
      return terms.length == biases.length
              && weights.length == sources.length
              && Arrays.stream(terms).mapToLong(Integer::toUnsignedLong).sum() == sources.length
              && Arrays.stream(sources).allMatch(source -> source >= 0 && source < sizes[0])
          ? biases.length
          : 0;
    }
  }

  /**
   * For each leaf of some trees, one less than the number of splits on its path that went the other
   * way. So only the leaves that were reached are negative.
   *
   * @param nodes each tree from its root, the true branch first: {@link #LEAF}, or the element of
   *     the input that is 1 if the split is true and 0 if not
   */
  record Paths(int input, int[] nodes) implements Unary {
    public static final int LEAF = -1;

    @Override
    public int size(int[] sizes) {
      return Arrays.stream(nodes).allMatch(node -> node >= LEAF && node < sizes[0])
          ? (int) Arrays.stream(nodes).filter(node -> node == LEAF).count()
          : 0;
    }
  }

  /** A step that only moves or repeats elements. */
  sealed interface Move extends Unary {
    /** Where each element of the result comes from. */
    int[] sources();
  }

  /**
   * Repeats a value of {@code shape} along its axes of length 1, until it has the {@code result}'s.
   */
  record Broadcast(int input, int[] shape, int[] result) implements Move {
    @Override
    public int size(int[] sizes) {
      return Shapes.size(shape) == sizes[0]
              && shape.length == result.length
              && IntStream.range(0, shape.length)
                  .allMatch(axis -> shape[axis] == 1 || shape[axis] == result[axis])
          ? Shapes.size(result)
          : 0;
    }

    @Override
    public int[] sources() {
      return walk(shape, IntStream.range(0, shape.length).toArray(), result);
    }
  }

  /** Puts the axes of {@code shape} in this {@code order}. */
  record Transpose(int input, int[] shape, int[] order) implements Move {
    @Override
    public int size(int[] sizes) {
      return Shapes.size(shape) == sizes[0]
              && Arrays.equals(
                  Arrays.stream(order).sorted().toArray(),
                  IntStream.range(0, shape.length).toArray())
          ? sizes[0]
          : 0;
    }

    @Override
    public int[] sources() {
      return walk(shape, order, shape);
    }
  }

  /**
   * Cuts each input into this many {@code parts}, and joins the first of each, then the second and
   * so on.
   */
  record Concat(int[] inputs, int parts) implements Operation {
    @Override
    public int size(int[] sizes) {
      return parts > 0 && Arrays.stream(sizes).allMatch(size -> size % parts == 0)
          ? Arrays.stream(sizes).sum()
          : 0;
    }
  }

  /**
   * The elements of {@code shape}, with its axes in this order and each stretched to its length.
   */
  private static int[] walk(int[] shape, int[] order, int[] lengths) {
    int[] sources = {0};
    for (int axis : order) {
      int stride =
          shape[axis] == 1 ? 0 : Shapes.size(Arrays.copyOfRange(shape, axis + 1, shape.length));
      int[] outer = sources;
      sources =
          IntStream.range(0, outer.length * lengths[axis])
              .map(i -> outer[i / lengths[axis]] + i % lengths[axis] * stride)
              .toArray();
    }
    return sources;
  }

  private static int pooled(int size, Window window) {
    return size % window.inputs() == 0 ? Shapes.size(size / window.inputs(), window.outputs()) : 0;
  }
}
