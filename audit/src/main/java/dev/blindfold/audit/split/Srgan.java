package dev.blindfold.audit.split;

import static dev.blindfold.train.net.Layers.globalAveragePool;
import static dev.blindfold.train.net.Layers.leakyRelu;
import static dev.blindfold.train.net.Layers.padTo;
import static dev.blindfold.train.net.Layers.residual;
import static dev.blindfold.train.net.Layers.sequence;
import static dev.blindfold.train.net.Weighted.batchNorm;
import static dev.blindfold.train.net.Weighted.conv;
import static dev.blindfold.train.net.Weighted.dense;
import static dev.blindfold.train.net.Weighted.upConv;

import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Learner;
import dev.blindfold.audit.attack.Nets;
import dev.blindfold.audit.attack.Signal;
import dev.blindfold.train.loop.Recipe;
import dev.blindfold.train.loop.Trainer;
import dev.blindfold.train.net.Layer;
import dev.blindfold.train.net.Network;
import dev.blindfold.train.net.Parameters;
import dev.blindfold.train.net.Torch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch;

/**
 * The thesis's reconstructor, after "Photo-Realistic Single Image Super-Resolution Using a
 * Generative Adversarial Network": residual blocks and upsampling, trained on squared error and,
 * for the last fifth of its steps, against a discriminator too.
 */
final class Srgan {
  private static final int WIDTH = 64;
  private static final int BLOCKS = 2;
  private static final double SLOPE = 0.2;
  private static final double ADVERSARIAL_WEIGHT = 1e-3;
  private static final int EXAMPLES = 90_000;

  private Srgan() {}

  private static Layer generator(int[] image) {
    return (shape, parameters) -> {
      // Blocks at full size would use up the budget, so they are narrower there.
      int width = shape.length == 3 && 2 * shape[1] > image[1] ? WIDTH / 2 : WIDTH;
      Layer block =
          residual(
              sequence(
                  conv(width, 3, 1, false),
                  batchNorm(),
                  leakyRelu(SLOPE),
                  conv(width, 3, 1, false),
                  batchNorm()),
              sequence());
      Layer upsampling =
          (grid, made) -> {
            List<Layer> layers = new ArrayList<>();
            for (int zoom = 2;
                zoom * grid[1] <= image[1] && zoom * grid[2] <= image[2];
                zoom *= 2) {
              int channels = Math.max(16, WIDTH / zoom);
              // A 3×3 and a 2×2 transposed convolution stand in for one four times as wide and a
              // pixel shuffle.
              layers.add(
                  sequence(
                      conv(2 * channels, 3, 1, true),
                      leakyRelu(SLOPE),
                      upConv(channels, false),
                      leakyRelu(SLOPE)));
            }
            return sequence(layers).lower(grid, made);
          };
      return sequence(
              Nets.grid(image),
              conv(width, 3, 1, true),
              leakyRelu(SLOPE),
              residual(sequence(Collections.nCopies(BLOCKS, block)), sequence()),
              upsampling,
              padTo(image[1], image[2]),
              conv(image[0], 3, 1, true))
          .lower(shape, parameters);
    };
  }

  private static Layer discriminator() {
    List<Layer> layers = new ArrayList<>(List.of(conv(16, 3, 2, true), leakyRelu(SLOPE)));
    for (int channels : new int[] {32, 64}) {
      layers.add(sequence(conv(channels, 3, 2, false), batchNorm(), leakyRelu(SLOPE)));
    }
    layers.add(sequence(globalAveragePool(), dense(1)));
    return sequence(layers);
  }

  /** Trains on features of the attacker's first images, which {@code prepare} may normalise. */
  static Learner.Trained train(Knowledge known, Signal features, UnaryOperator<Tensor> prepare) {
    Signal images = known.images();
    Parameters parameters = new Parameters(known.seed());
    Network generator = new Network(generator(images.shape()), features.shape(), parameters);
    int generatorTensors = parameters.learned().size();
    Network discriminator = new Network(discriminator(), images.shape(), parameters);
    List<Tensor> critic =
        parameters.learned().subList(generatorTensors, parameters.learned().size());
    BiFunction<Tensor, Boolean, Tensor> generate =
        (batch, training) ->
            generator
                .forward(prepare.apply(batch), training)
                .mul(Torch.scalar(0.25))
                .add(Torch.scalar(0.5));
    Learner learner = new Learner(known, EXAMPLES);
    Recipe recipe = learner.recipe(generator, features.size());
    int count = learner.used(generator, features.size());
    AtomicLong seen = new AtomicLong();
    new Trainer(parameters, recipe, count, known.seed())
        .run((batch, random) -> {
          Tensor real = images.tensor(batch);
          Tensor fake = generate.apply(features.tensor(batch), true);
          Tensor loss = torch.mse_loss(fake, real);
          if (seen.addAndGet(batch.length) < 0.8 * count * recipe.epochs()) {
            return loss;
          }
          critic.forEach(tensor -> tensor.set_requires_grad(false));
          Tensor fooling =
              torch
                  .softplus(
                      discriminator
                          .forward(Torch.cat(0, fake, real), true)
                          .narrow(0, 0, batch.length)
                          .neg())
                  .mean();
          critic.forEach(tensor -> tensor.set_requires_grad(true));
          Tensor verdicts = discriminator.forward(Torch.cat(0, fake.detach(), real), true);
          Tensor telling =
              torch
                  .softplus(
                      Torch.cat(
                          0,
                          verdicts.narrow(0, 0, batch.length),
                          verdicts.narrow(0, batch.length, batch.length).neg()))
                  .mean();
          return loss.add(fooling, Torch.scalar(ADVERSARIAL_WEIGHT)).add(telling);
        });
    return new Learner.Trained(
        batch -> generate.apply(batch, false), Learner.budget(generator, recipe, count));
  }

  /** A3's step: takes away each feature's own mean, and scales each channel to unit variance. */
  static UnaryOperator<Tensor> normaliser(Signal features) {
    Tensor mean = Torch.tensor(features.shape(), features.average());
    UnaryOperator<Tensor> scale =
        features.first(2_000).map(batch -> batch.sub(mean)).standardiser();
    return batch -> scale.apply(batch.sub(mean));
  }
}
