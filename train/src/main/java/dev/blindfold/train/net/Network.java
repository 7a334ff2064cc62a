package dev.blindfold.train.net;

import ai.onnx.proto.OnnxMl.ModelProto;
import dev.blindfold.compile.Part;
import dev.blindfold.compile.onnx.GraphBuilder;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.model.GraphSpec;
import org.bytedeco.pytorch.Tensor;

/** A description with its parameters: it runs in libtorch, and writes itself as float ONNX. */
public final class Network {
  private final int[] inputShape;
  private final Parameters parameters;
  private final Layer.Lowered lowered;
  private final long weights;

  /** Adds the network's own tensors to {@code parameters}; {@code inputShape} omits the batch. */
  public Network(Layer description, int[] inputShape, Parameters parameters) {
    long before = parameters.count();
    this.inputShape = inputShape.clone();
    this.parameters = parameters;
    this.lowered = description.lower(inputShape, parameters);
    this.weights = parameters.count() - before;
    parameters.addNetwork(lowered.multiplyAdds());
  }

  /** The multiply-adds of a description for one input. */
  public static long multiplyAdds(Layer description, int[] inputShape) {
    return Torch.inference(
        () -> new Network(description, inputShape, new Parameters(0)).multiplyAdds());
  }

  /** Runs a batch. While {@code training}, dropout acts and batch norm learns. */
  public Tensor forward(Tensor batch, boolean training) {
    Tensor x = batch.to(parameters.computeType());
    x = x.dim() == 4 ? Torch.channelsLast(x) : x;
    return lowered.forward().apply(x, training).to(parameters.type());
  }

  public ModelProto onnx() {
    GraphBuilder onnx = new GraphBuilder();
    String input = onnx.input(GraphSpec.INPUT, DataType.FP32, Shapes.batched(-1, inputShape));
    return onnx.build(
        lowered.export().apply(input, onnx), DataType.FP32, Shapes.batched(-1, lowered.shape()));
  }

  /** The network for the compiler. */
  public Part part() {
    return new Part(onnx(), multiplyAdds(), weights);
  }

  public int[] outputShape() {
    return lowered.shape().clone();
  }

  public long multiplyAdds() {
    return lowered.multiplyAdds();
  }

  public long weights() {
    return weights;
  }
}
