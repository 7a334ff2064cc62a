package dev.blindfold.core.mpc;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Sha256;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorSpec;
import dev.blindfold.core.model.GraphSpec;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the leader and the follower compute, each on its shares. It names every layer's checksum, so
 * its own stands for the whole model.
 *
 * @param inputs the size of value 0, the two sides' shares of an input, in their upper 16 bits
 * @param steps each makes the next value, and the last is the answer
 */
public record Program(int inputs, List<Operation> steps) {
  /** An input's values are from 0 to below 2 to this power. */
  public static final int INPUT_BITS = 14;

  /** Makes shares mod 2³² of value 0, exactly. */
  public static final Operation.Clamp INPUT_GATE =
      new Operation.Clamp(0, 16 + INPUT_BITS, INPUT_BITS);

  /** A batch is kept to about this many values in its largest step. */
  private static final int BATCH_VALUES = 1 << 19;

  /** What a device sends and gets, given this program's {@code file}. */
  public GraphSpec query(byte[] file) {
    return new GraphSpec(
        GraphSpec.PROGRAM,
        Sha256.of(file),
        new TensorSpec(DataType.INT8, new int[] {Query.requestBytes(inputs)}),
        new TensorSpec(DataType.INT8, new int[] {Query.replyBytes(outputs())}));
  }

  /** Each value's size for one input. */
  public int[] sizes() {
    int[] sizes = new int[steps.size() + 1];
    sizes[0] = inputs;
    for (int i = 0; i < steps.size(); i++) {
      int next = i + 1;
      int[] read = steps.get(i).inputs();
      boolean known =
          inputs > 0
              && read.length > 0
              && Arrays.stream(read).allMatch(value -> value >= 0 && value < next);
      sizes[next] =
          known ? steps.get(i).size(Arrays.stream(read).map(value -> sizes[value]).toArray()) : 0;
      BadInputException.requireSound(
          sizes[next] > 0, "a step of the servers' program does not fit its values");
    }
    return sizes;
  }

  public int outputs() {
    return sizes()[steps.size()];
  }

  public List<GraphSpec> layers() {
    return steps.stream()
        .flatMap(step ->
            step instanceof Operation.Linear layer ? Stream.of(layer.graph()) : Stream.empty())
        .toList();
  }

  /** Every gate of a query, in order. */
  public List<Gate> gates(int batch) {
    int[] sizes = sizes();
    return steps.stream()
        .flatMap(step -> step.gates(Shapes.size(batch, sizes[step.inputs()[0]])).stream())
        .toList();
  }

  /** The most inputs that share their rounds. */
  public int maxBatch() {
    return Math.clamp(
        BATCH_VALUES / Arrays.stream(sizes()).max().orElseThrow(), 1, GraphSpec.MAX_BATCH);
  }
}
