package dev.blindfold.runtime.mpc;

import dev.blindfold.core.Backend;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.layer.Window;
import dev.blindfold.core.mpc.Operation;
import dev.blindfold.core.mpc.Periodic;
import dev.blindfold.core.mpc.Program;
import java.util.Arrays;

/** Runs a program on one party's shares. Thread-safe. */
final class Evaluator {
  /** From here on, a loop for each run of one factor beats writing the factors out. */
  private static final int LONG_RUN = 128;

  private final Program program;
  private final Backend layers;
  private final int[] sizes;

  /** For each value, the last step that reads it. */
  private final int[] lastRead;

  /** For each step that moves elements about, where they come from. */
  private final int[][] sources;

  Evaluator(Program program, Backend layers) {
    this.program = program;
    this.layers = layers;
    sizes = program.sizes();
    lastRead = new int[sizes.length];
    sources = new int[program.steps().size()][];
    for (int at = 0; at < sources.length; at++) {
      Operation step = program.steps().get(at);
      for (int value : step.inputs()) {
        lastRead[value] = at;
      }
      sources[at] =
          switch (step) {
            case Operation.MaxPool pool -> MaxPools.sources(pool.window());
            case Operation.SumPool pool -> pool.window().sources();
            case Operation.Move move -> move.sources();
            default -> new int[0];
          };
    }
  }

  /** From shares of a batch of inputs to shares of their answers. */
  int[] run(Party party, int[] inputs) {
    int batch = inputs.length / sizes[0];
    int[][] values = new int[sizes.length][];
    values[0] = inputs;
    for (int at = 0; at < sources.length; at++) {
      Operation step = program.steps().get(at);
      int[] x = values[step.inputs()[0]];
      int[] from = sources[at];
      int count = batch * sizes[at + 1];
      values[at + 1] =
          switch (step) {
            case Operation.Linear layer ->
                layers
                    .run(
                        layer.graph().name(),
                        TensorData.ofInts(new int[] {batch, x.length / batch}, x))
                    .ints();
            case Operation.Combine combine -> combine(combine, values, party.one, count);
            case Operation.Clamp _, Operation.Shift _, Operation.Negative _ -> gate(party, step, x);
            case Operation.Product product -> gate(party, step, x, values[product.inputs()[1]]);
            case Operation.Spline spline -> gate(party, step, x, spline.heights(), spline.slopes());
            case Operation.MaxPool pool ->
                MaxPools.run(
                    party,
                    pool.gates(x.length),
                    pool.window(),
                    gather(x, pool.window().inputs(), from));
            case Operation.SumPool pool -> sum(pool.window(), from, x, count);
            case Operation.Sparse layer -> TreeSums.sparse(layer, x, batch, party.one);
            case Operation.Paths paths -> TreeSums.paths(paths, x, batch, count, party.one);
            case Operation.Move _ -> gather(x, x.length / batch, from);
            case Operation.Concat concat -> concat(concat, values, batch, count);
          };
      for (int value : step.inputs()) {
        values[value] = lastRead[value] == at ? new int[0] : values[value];
      }
    }
    return values[sources.length];
  }

  private static int[] gate(Party party, Operation step, int[]... operands) {
    int count = operands[0].length;
    return Arrays.copyOf(Gates.run(party, step.gates(count).getFirst(), operands), count);
  }

  private int[] combine(Operation.Combine step, int[][] values, int one, int count) {
    int[] sum = one == 1 ? expand(step.bias(), count) : new int[count];
    for (int term = 0; term < step.inputs().length; term++) {
      int[] x = values[step.inputs()[term]];
      Periodic factors = step.factors().get(term);
      int run = factors.values().length == 1 ? count : factors.run();
      if (run < LONG_RUN) {
        addProducts(x, expand(factors, count), sum);
      } else {
        for (int from = 0; from < count; from += run) {
          addMultiples(
              x, factors.values()[from / run % factors.values().length], sum, from, from + run);
        }
      }
    }
    return sum;
  }

  private static void addMultiples(int[] a, int factor, int[] sum, int from, int to) {
    for (int i = from; i < to; i++) {
      sum[i] += a[i] * factor;
    }
  }

  private static void addProducts(int[] a, int[] b, int[] sum) {
    for (int i = 0; i < sum.length; i++) {
      sum[i] += a[i] * b[i];
    }
  }

  private static int[] expand(Periodic numbers, int count) {
    int[] all = new int[count];
    int at = 0;
    for (int number : numbers.values()) {
      Arrays.fill(all, at, at += Math.min(numbers.run(), count - at), number);
    }
    for (; at < count; at *= 2) {
      System.arraycopy(all, 0, all, at, Math.min(at, count - at));
    }
    return all;
  }

  /** Each run of {@code plane} elements gives those at {@code sources}. */
  private static int[] gather(int[] x, int plane, int[] sources) {
    int[] out = new int[x.length / plane * sources.length];
    for (int from = 0, to = 0; from < x.length; from += plane, to += sources.length) {
      for (int i = 0; i < sources.length; i++) {
        out[to + i] = x[from + sources[i]];
      }
    }
    return out;
  }

  private static int[] sum(Window window, int[] sources, int[] x, int count) {
    int[] out = new int[count];
    int taps = window.taps();
    int outputs = window.outputs();
    for (int at = 0, plane = 0; at < count; plane += window.inputs()) {
      for (int output = 0; output < outputs; output++, at++) {
        for (int i = output * taps; i < (output + 1) * taps; i++) {
          out[at] += sources[i] < 0 ? 0 : x[plane + sources[i]];
        }
      }
    }
    return out;
  }

  private static int[] concat(Operation.Concat step, int[][] values, int batch, int count) {
    int[] out = new int[count];
    int parts = batch * step.parts();
    for (int part = 0, at = 0; part < parts; part++) {
      for (int input : step.inputs()) {
        int length = values[input].length / parts;
        System.arraycopy(values[input], part * length, out, at, length);
        at += length;
      }
    }
    return out;
  }
}
