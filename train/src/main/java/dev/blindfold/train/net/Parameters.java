package dev.blindfold.train.net;

import dev.blindfold.core.Shapes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch.ScalarType;

/** The tensors of one or more networks that are trained together, in the order they were made. */
public final class Parameters {
  private final SplittableRandom random;
  private final ScalarType type;
  private final ScalarType computeType;
  private final List<Tensor> learned = new ArrayList<>();
  private final List<Tensor> all = new ArrayList<>();
  private long multiplyAdds;

  /** Parameters in 32 bits, for networks that compute in the fastest type at hand. */
  public Parameters(long seed) {
    this(seed, ScalarType.Float, Torch.computeType());
  }

  /** Parameters that are stored and computed in one type. */
  public Parameters(long seed, ScalarType type) {
    this(seed, type, type);
  }

  private Parameters(long seed, ScalarType type, ScalarType computeType) {
    this.random = new SplittableRandom(seed);
    this.type = type;
    this.computeType = computeType;
  }

  /** Weights uniform in ±1/√fanIn, as PyTorch starts them. */
  Tensor random(int fanIn, int... shape) {
    float[] values = new float[Shapes.size(shape)];
    double bound = 1 / Math.sqrt(fanIn);
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) random.nextDouble(-bound, bound);
    }
    return add(values, shape, true);
  }

  /** A learned vector that starts as Gaussian noise. */
  public Tensor gaussian(double deviation, int size) {
    float[] values = new float[size];
    for (int i = 0; i < size; i++) {
      values[i] = (float) (deviation * random.nextGaussian());
    }
    return add(values, new int[] {size}, true);
  }

  /** A vector of one value, either learned or kept as a running statistic. */
  public Tensor filled(double value, int size, boolean isLearned) {
    float[] values = new float[size];
    Arrays.fill(values, (float) value);
    return add(values, new int[] {size}, isLearned);
  }

  private Tensor add(float[] values, int[] shape, boolean isLearned) {
    Tensor tensor =
        Torch.scoped(() -> {
          Tensor plain = Torch.tensor(shape, values).to(type);
          return shape.length == 4 ? Torch.channelsLast(plain) : plain;
        });
    all.add(tensor);
    if (isLearned) {
      tensor.set_requires_grad(true);
      learned.add(tensor);
    }
    return tensor;
  }

  public List<Tensor> learned() {
    return Collections.unmodifiableList(learned);
  }

  /** Everything that a checkpoint must hold. */
  public List<Tensor> all() {
    return Collections.unmodifiableList(all);
  }

  /** Of all of its networks, for one input. */
  public long multiplyAdds() {
    return multiplyAdds;
  }

  void addNetwork(long itsMultiplyAdds) {
    multiplyAdds += itsMultiplyAdds;
  }

  long count() {
    return learned.stream().mapToLong(Tensor::numel).sum();
  }

  ScalarType type() {
    return type;
  }

  ScalarType computeType() {
    return computeType;
  }
}
