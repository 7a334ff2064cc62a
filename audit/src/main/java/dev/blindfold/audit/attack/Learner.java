package dev.blindfold.audit.attack;

import dev.blindfold.train.loop.Augmentation;
import dev.blindfold.train.loop.Recipe;
import dev.blindfold.train.loop.Trainer;
import dev.blindfold.train.net.Architectures;
import dev.blindfold.train.net.Layer;
import dev.blindfold.train.net.Network;
import dev.blindfold.train.net.Parameters;
import dev.blindfold.train.net.Torch;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch;

/**
 * Trains an attacker's network within the audit's budget.
 *
 * @param examples how many training examples it may go through, at quick effort
 */
public record Learner(Knowledge known, int examples) {
  /** What one example of the budget is worth in multiply-adds; dearer networks see fewer. */
  private static final double EXAMPLE_COST = 3e6;

  /** A trained network behind its standardiser. */
  public record Trained(UnaryOperator<Tensor> function, String budget) {
    public Signal apply(Signal signal) {
      return signal.map(function);
    }
  }

  /** The loss of a network's outputs for some of the attacker's examples. */
  public interface Loss {
    Tensor of(Tensor outputs, int[] batch);
  }

  /** A network that suits the signal's shape, from it to the labels. */
  public Trained classifier(Signal inputs) {
    return classifier(
        inputs.isSpatial()
            ? Architectures.smallCnn(16, known.classes())
            : Architectures.perceptron(256, 0, known.classes()),
        inputs);
  }

  public Trained classifier(Layer network, Signal inputs) {
    return fit(
        network, inputs, (outputs, batch) -> Torch.crossEntropy(outputs, known.labels(batch), 0));
  }

  /** From the signal to the images, by least squares. The network learns what the mean lacks. */
  public Trained decoder(Layer network, Signal inputs) {
    Signal images = known.images();
    Tensor mean = Torch.tensor(images.shape(), images.average());
    UnaryOperator<Tensor> toImage = outputs -> outputs.mul(Torch.scalar(0.25)).add(mean);
    Trained residual =
        fit(
            network,
            inputs,
            (outputs, batch) -> torch.mse_loss(toImage.apply(outputs), images.tensor(batch)));
    return new Trained(batch -> toImage.apply(residual.function().apply(batch)), residual.budget());
  }

  /** Example i of {@code inputs} must be about the attacker's image i. */
  public Trained fit(Layer description, Signal inputs, Loss loss) {
    Parameters parameters = new Parameters(known.seed());
    Network network = new Network(description, inputs.shape(), parameters);
    UnaryOperator<Tensor> standardise = inputs.standardiser();
    Recipe recipe = recipe(network, inputs.size());
    int count = used(network, inputs.size());
    new Trainer(parameters, recipe, count, known.seed())
        .run((batch, random) ->
            loss.of(network.forward(standardise.apply(inputs.tensor(batch)), true), batch));
    return new Trained(
        batch -> network.forward(standardise.apply(batch), false), budget(network, recipe, count));
  }

  /** How many of {@code available} examples the budget reaches at all. */
  public int used(Network network, int available) {
    return (int) Math.min(available, allowed(network));
  }

  public Recipe recipe(Network network, int available) {
    int count = used(network, available);
    int epochs = Math.clamp(Math.round(allowed(network) / count), 1, known.effort().maxEpochs());
    int batch = Math.clamp(Integer.highestOneBit(count * epochs / 400), 16, 256);
    return new Recipe(epochs, batch, 3e-3, 0.05, Recipe.Schedule.ONE_CYCLE, Augmentation.NONE);
  }

  public static String budget(Network network, Recipe recipe, int count) {
    return String.format(
        Locale.ROOT,
        "%,d weights, %d epoch(s) on %,d examples",
        network.weights(),
        recipe.epochs(),
        count);
  }

  private double allowed(Network network) {
    return Math.max(
        256,
        (double) examples
            * known.effort().factor()
            * Math.min(1, EXAMPLE_COST / network.multiplyAdds()));
  }
}
