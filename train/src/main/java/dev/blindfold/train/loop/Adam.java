package dev.blindfold.train.loop;

import dev.blindfold.train.net.Torch;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.pytorch.Dispatcher;
import org.bytedeco.pytorch.GenericList;
import org.bytedeco.pytorch.IValue;
import org.bytedeco.pytorch.IValueVector;
import org.bytedeco.pytorch.NoGradGuard;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.TensorType;
import org.bytedeco.pytorch.Type;
import org.bytedeco.pytorch.global.torch;

/** AdamW, with its moments in plain tensors that a checkpoint can hold. */
public final class Adam {
  private static final double BETA1 = 0.9;
  private static final double BETA2 = 0.999;
  private static final double EPSILON = 1e-8;

  private final List<Tensor> parameters;
  private final List<Tensor> means;
  private final List<Tensor> squares;
  private final double weightDecay;

  public Adam(List<Tensor> parameters, double weightDecay) {
    this.parameters = List.copyOf(parameters);
    this.means = parameters.stream().map(torch::zeros_like).toList();
    this.squares = parameters.stream().map(torch::zeros_like).toList();
    this.weightDecay = weightDecay;
  }

  /**
   * Applies and clears the gradients.
   *
   * @param step counted from 1
   */
  public void step(long step, double learningRate) {
    try (PointerScope scope = new PointerScope();
        NoGradGuard guard = new NoGradGuard()) {
      // Batch norm's gains and the biases are not decayed.
      update(i -> parameters.get(i).dim() > 1, step, learningRate, weightDecay);
      update(i -> parameters.get(i).dim() <= 1, step, learningRate, 0);
      parameters.forEach(parameter -> parameter.mutable_grad().reset());
    }
  }

  /** libtorch's fused kernel passes over the memory once. Java reaches it only by name. */
  private void update(IntPredicate chosen, long step, double learningRate, double decay) {
    int[] due =
        IntStream.range(0, parameters.size())
            .filter(chosen)
            .filter(i -> parameters.get(i).grad().defined())
            .toArray();
    if (due.length == 0) {
      return;
    }
    Tensor steps = Torch.tensor(new int[0], new float[] {(float) step});
    IValue noAmsGrad = tensors(new int[0], parameters::get);
    Dispatcher.singleton()
        .findSchemaOrThrow("aten::_fused_adamw_", "")
        .callBoxed(
            new IValueVector(
                tensors(due, parameters::get),
                tensors(due, i -> parameters.get(i).grad()),
                tensors(due, means::get),
                tensors(due, squares::get),
                noAmsGrad,
                tensors(due, i -> steps),
                new IValue(learningRate),
                new IValue(BETA1),
                new IValue(BETA2),
                new IValue(decay),
                new IValue(EPSILON),
                new IValue(false),
                new IValue(false),
                new IValue(),
                new IValue()));
  }

  private static IValue tensors(int[] positions, IntFunction<Tensor> tensor) {
    GenericList list = new GenericList(new Type.TypePtr(TensorType.get()));
    for (int position : positions) {
      list.push_back(new IValue(tensor.apply(position)));
    }
    return new IValue(list);
  }

  List<Tensor> state() {
    return Stream.concat(means.stream(), squares.stream()).toList();
  }
}
