package dev.blindfold.train.net;

import dev.blindfold.compile.onnx.GraphBuilder;
import org.bytedeco.pytorch.Tensor;

/** The description of a layer, or of a whole network. {@link Layers} makes them. */
@FunctionalInterface
public interface Layer {
  /** Makes this layer's parameters for inputs of {@code shape}, which omits the batch. */
  Lowered lower(int[] shape, Parameters parameters);

  /**
   * A layer with its parameters, in both of its forms.
   *
   * @param shape of its output, without the batch
   */
  record Lowered(int[] shape, long multiplyAdds, Forward forward, Export export) {}

  /** The layer in libtorch. */
  @FunctionalInterface
  interface Forward {
    Tensor apply(Tensor x, boolean training);
  }

  /** The layer in ONNX, as it is once training is over. */
  @FunctionalInterface
  interface Export {
    String apply(String x, GraphBuilder onnx);
  }
}
