package dev.blindfold.train.loop;

import dev.blindfold.core.BlindfoldException;
import dev.blindfold.train.net.Parameters;
import dev.blindfold.train.net.Torch;
import dev.blindfold.train.net.TorchThreads;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.pytorch.Tensor;

/**
 * The loop that trains every network. An epoch's randomness follows from the seed and its number
 * alone, so a resumed run repeats what an unbroken one would have done.
 */
public final class Trainer {
  private final Parameters parameters;
  private final Recipe recipe;
  private final int examples;
  private final long seed;
  private final Adam adam;

  /** The loss of one batch. Every tensor made for it is freed after the step. */
  @FunctionalInterface
  public interface Loss {
    Tensor of(int[] batch, RandomGenerator random);
  }

  public Trainer(Parameters parameters, Recipe recipe, int examples, long seed) {
    this.parameters = parameters;
    this.recipe = recipe;
    this.examples = examples;
    this.seed = seed;
    this.adam = new Adam(parameters.learned(), recipe.weightDecay());
  }

  /** Runs every epoch. */
  public void run(Loss loss) {
    for (int epoch = 0; epoch < recipe.epochs(); epoch++) {
      epoch(epoch, loss, () -> {});
    }
  }

  /** Runs one epoch, counted from 0, and returns its mean loss. */
  public double epoch(int epoch, Loss loss, Runnable afterStep) {
    SplittableRandom random = new SplittableRandom(new SplittableRandom(seed).nextLong() + epoch);
    Torch.seed(random.nextLong());
    int[] order = shuffled(examples, random);
    int batch = Math.min(recipe.batch(), examples);
    double total = 0;
    for (int i = 0; i < stepsPerEpoch(); i++) {
      long step = (long) epoch * stepsPerEpoch() + i;
      try (PointerScope scope = new PointerScope()) {
        Tensor value = loss.of(Arrays.copyOfRange(order, i * batch, (i + 1) * batch), random);
        total += value.item_double();
        if (!Double.isFinite(total)) {
          throw new BlindfoldException(
              "training diverged in epoch " + (epoch + 1) + "; try a lower learning_rate");
        }
        if (value.requires_grad()) {
          Torch.backward(value);
        }
        adam.step(
            step + 1,
            recipe.learningRate()
                * recipe
                    .schedule()
                    .factor(epoch, (double) step / recipe.epochs() / stepsPerEpoch()));
      } finally {
        TorchThreads.unshareProducts();
      }
      afterStep.run();
    }
    return total / stepsPerEpoch();
  }

  /** The odd examples at an epoch's end wait for a later shuffle: batch norm needs full batches. */
  public int stepsPerEpoch() {
    return Math.max(1, examples / recipe.batch());
  }

  /** Everything that training changes. */
  public List<Tensor> state() {
    return Stream.concat(parameters.all().stream(), adam.state().stream()).toList();
  }

  /** 0 to {@code count - 1} in random order. */
  public static int[] shuffled(int count, RandomGenerator random) {
    int[] order = new int[count];
    for (int i = 0; i < count; i++) {
      int j = random.nextInt(i + 1);
      order[i] = order[j];
      order[j] = i;
    }
    return order;
  }
}
