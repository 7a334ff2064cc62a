package dev.blindfold.client.internal.pad;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Graphs;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.TensorSpec;
import dev.blindfold.core.wire.InferMessage;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values of one batch in flight. It is used again by later queries, one at a time. */
final class Workspace {
  /** By batch item and then by value; empty if it is not of floats. Values share arrays. */
  final float[][][] floats;

  final Ring ring = new Ring();

  /** Room for any offloaded layer: one item's outputs, and the batch's request and reply. */
  final int[] words;

  final byte[] request;
  final byte[] reply;

  /** For each item of the round in progress: what one integer stands for, and its check's value. */
  final double[] inputScales;

  final long[] expected;

  private final PadPlan plan;
  private final Map<Integer, TensorData> nonFloats = new HashMap<>();
  private double sumOfBounds;
  private @Nullable BlindfoldException failure;

  Workspace(PadPlan plan, int batch) {
    this.plan = plan;
    this.floats = new float[batch][plan.values().size()][];
    int[] owners = SharedArrays.owners(plan);
    for (float[][] item : floats) {
      Arrays.setAll(
          item, value -> new float[owners[value] == value ? Math.max(0, plan.floats(value)) : 0]);
      Arrays.setAll(item, value -> item[owners[value]]);
    }
    int inputs = plan.layers().stream().mapToInt(layer -> layer.shape().inputs()).max().orElse(0);
    int outputs = plan.layers().stream().mapToInt(layer -> layer.shape().outputs()).max().orElse(0);
    this.words = new int[outputs];
    this.request = new byte[Shapes.size(batch, inputs, Integer.BYTES)];
    this.reply = new byte[Shapes.size(batch, outputs, Integer.BYTES) + InferMessage.MAX_HEADER];
    this.inputScales = new double[batch];
    this.expected = new long[batch];
  }

  void start(float[][] inputs) {
    sumOfBounds = 0;
    failure = null;
    for (int item = 0; item < inputs.length; item++) {
      System.arraycopy(inputs[item], 0, floats[item][0], 0, floats[item][0].length);
    }
  }

  /** Remembers a NaN or an infinity without looking at it. */
  void noteBound(double magnitude) {
    sumOfBounds += magnitude;
  }

  /** Runs a fragment. If the values make it fail, the query goes on and fails at its end. */
  void run(Step.Fragment fragment, int batch, Graphs device) {
    int together = fragment.batched() ? batch : 1;
    for (int first = 0; first < batch; first += together) {
      List<TensorData> inputs = new ArrayList<>();
      for (int value : fragment.inputs()) {
        inputs.add(gather(value, first, together));
      }
      try {
        List<TensorData> outputs = device.run(fragment.graph(), inputs);
        BadInputException.requireSound(
            outputs.size() == fragment.outputs().length, "a fragment does not fit its plan");
        for (int i = 0; i < outputs.size(); i++) {
          scatter(outputs.get(i), fragment.outputs()[i], first, together);
        }
      } catch (BlindfoldException e) {
        failure = e;
      }
    }
  }

  /** Raises whatever was put off until the last round was over. */
  void finish() {
    if (!Double.isFinite(sumOfBounds)) {
      throw new BlindfoldException(
          "a value in the network is not a finite number, so there is no answer");
    }
    if (failure != null) {
      throw failure;
    }
  }

  private TensorData gather(int value, int first, int count) {
    TensorSpec spec = plan.values().get(value);
    if (!isFloat(value)) {
      return nonFloats.computeIfAbsent(
          key(first, value), key -> TensorData.allocate(spec.type(), spec.shape()));
    }
    float[][] rows = new float[count][];
    Arrays.setAll(rows, i -> floats[first + i][value]);
    return TensorData.ofFloats(shape(value, count), rows);
  }

  private void scatter(TensorData tensor, int value, int first, int count) {
    if (tensor.type() != plan.values().get(value).type()
        || !Arrays.equals(tensor.shape(), shape(value, count))) {
      throw new BlindfoldException(
          "a shape in the network depends on this input's values, so there is no answer");
    }
    if (isFloat(value)) {
      FloatBuffer in = tensor.bytes().asFloatBuffer();
      for (int i = 0; i < count; i++) {
        in.get(floats[first + i][value]);
      }
    } else {
      nonFloats.put(key(first, value), tensor);
    }
  }

  private int[] shape(int value, int count) {
    int[] shape = plan.values().get(value).shape().clone();
    if (count > 1) {
      shape[0] *= count;
    }
    return shape;
  }

  private boolean isFloat(int value) {
    return plan.values().get(value).type() == DataType.FP32;
  }

  private int key(int item, int value) {
    return item * plan.values().size() + value;
  }
}
