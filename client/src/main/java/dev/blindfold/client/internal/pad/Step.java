package dev.blindfold.client.internal.pad;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.blindfold.core.layer.IntegerLayer;
import dev.blindfold.core.layer.LinearShape;
import dev.blindfold.core.layer.Window;
import dev.blindfold.core.model.ClientFolder;
import java.util.Arrays;
import java.util.List;

/** One step of a {@link PadPlan}. It reads and writes the plan's values by number. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "step")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Step.Linear.class, name = "linear"),
  @JsonSubTypes.Type(value = Step.Fragment.class, name = "fragment"),
  @JsonSubTypes.Type(value = Step.Relu.class, name = "relu"),
  @JsonSubTypes.Type(value = Step.Clip.class, name = "clip"),
  @JsonSubTypes.Type(value = Step.Add.class, name = "add"),
  @JsonSubTypes.Type(value = Step.MaxPool.class, name = "max_pool"),
  @JsonSubTypes.Type(value = Step.Reshape.class, name = "reshape")
})
public sealed interface Step {
  /** The values that it reads. */
  default List<Integer> reads() {
    return switch (this) {
      case Add add -> List.of(add.left(), add.right());
      case Fragment fragment -> Arrays.stream(fragment.inputs()).boxed().toList();
      default -> List.of(((Unary) this).input());
    };
  }

  /** The values that it writes. */
  default List<Integer> writes() {
    return switch (this) {
      case Add add -> List.of(add.output());
      case Fragment fragment -> Arrays.stream(fragment.outputs()).boxed().toList();
      default -> List.of(((Unary) this).output());
    };
  }

  /** A step from one value to another. */
  interface Unary {
    int input();

    int output();
  }

  /** A layer on the server, whose weights are in the device's {@link #weightsFile} too. */
  record Linear(String graph, int input, int output, LinearShape shape) implements Step, Unary {
    public String weightsFile() {
      return graph + ".bin";
    }

    IntegerLayer read(ClientFolder model) {
      return IntegerLayer.fromBytes(shape, model.read(weightsFile()));
    }
  }

  /**
   * A run of other operators, in ONNX Runtime on the device.
   *
   * @param batched whether it takes a whole batch along its first axis, or one input at a time
   */
  record Fragment(String graph, int[] inputs, int[] outputs, boolean batched) implements Step {}

  /** A step that the device computes itself, in time that does not depend on the values. */
  sealed interface Kernel extends Step {
    /** Runs on one input's values. */
    void run(float[][] values);
  }

  record Relu(int input, int output) implements Kernel, Unary {
    @Override
    public void run(float[][] values) {
      Activations.relu(values[input], values[output]);
    }
  }

  record Clip(int input, int output, float low, float high) implements Kernel, Unary {
    @Override
    public void run(float[][] values) {
      Activations.clip(values[input], low, high, values[output]);
    }
  }

  record Add(int left, int right, int output) implements Kernel {
    @Override
    public void run(float[][] values) {
      float[] a = values[left];
      float[] b = values[right];
      float[] y = values[output];
      for (int i = 0; i < y.length; i++) {
        y[i] = a[i] + b[i];
      }
    }
  }

  record MaxPool(int input, int output, Window window) implements Kernel, Unary {
    @Override
    public void run(float[][] values) {
      Pooling.max(values[input], window, values[output]);
    }
  }

  /** The same elements under another shape. */
  record Reshape(int input, int output) implements Kernel, Unary {
    @Override
    public void run(float[][] values) {
      System.arraycopy(values[input], 0, values[output], 0, values[output].length);
    }
  }
}
