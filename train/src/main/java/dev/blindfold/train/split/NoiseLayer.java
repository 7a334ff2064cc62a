package dev.blindfold.train.split;

import dev.blindfold.client.internal.split.Perturbation;
import dev.blindfold.core.Shapes;
import dev.blindfold.train.loop.Trainer;
import dev.blindfold.train.net.Parameters;
import dev.blindfold.train.net.Torch;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch;
import org.bytedeco.pytorch.global.torch.ScalarType;

/**
 * The perturbation layer for autograd. A test holds it equal to the device's {@link Perturbation}.
 */
final class NoiseLayer {
  /** Adam moves a number by about the learning rate a step, and noise must grow far and early. */
  private static final double SPEED = 10;

  private final SplitSettings settings;
  private final int[] shape;
  private final Tensor mean;
  private final Tensor logSigma;
  private final Tensor orders;

  NoiseLayer(SplitSettings settings, int[] shape, Parameters parameters) {
    this.settings = settings;
    this.shape = shape;
    boolean magnitude = settings.noise() == SplitSettings.Noise.MAGNITUDE;
    // Both kinds of learned noise start as N(0, 1).
    this.mean =
        magnitude
            ? parameters.gaussian(1 / SPEED, Shapes.size(shape))
            : parameters.filled(0, 1, true);
    this.logSigma = parameters.filled(0, 1, true);
    // The orders are a deployed secret, so the seed must not fix them. A checkpoint keeps them.
    SecureRandom random = new SecureRandom();
    int[] places =
        IntStream.range(0, settings.orders())
            .flatMap(order -> Arrays.stream(Trainer.shuffled(shape[0], random)))
            .toArray();
    this.orders = parameters.filled(0, places.length, false);
    if (places.length > 0) {
      orders.copy_(Torch.indices(places));
    }
  }

  /** The features as the server's network gets them, with fresh noise and orders. */
  Tensor apply(Tensor features, boolean training) {
    return apply(
        features,
        torch.randn_like(features),
        Torch.placed(torch.rand(features.size(0)))
            .mul(Torch.scalar(settings.orders()))
            .to(ScalarType.Long),
        training);
  }

  Tensor apply(Tensor features, Tensor unitNoise, Tensor chosenOrders, boolean training) {
    Tensor noisy =
        switch (settings.noise()) {
          case NONE -> features;
          // The server's own sample takes the mean away and doubles the variance.
          case FIXED ->
              training
                  ? features
                  : features.add(unitNoise, Torch.scalar(Math.sqrt(2) * settings.sigma()));
          case MAGNITUDE -> features.add(offsets().reshape(Shapes.longs(shape)));
          case VARIANCE -> features.add(mean).addcmul(unitNoise, sigma());
        };
    if (settings.orders() == 0) {
      return noisy;
    }
    Tensor planes = noisy.reshape(noisy.size(0), shape[0], -1);
    Tensor places =
        orders.to(ScalarType.Long).reshape(-1, shape[0]).index_select(0, chosenOrders).unsqueeze(2);
    return planes.gather(1, places.expand_as(planes)).reshape(noisy.shape());
  }

  /** What the noise adds to the loss. */
  Tensor penalty() {
    Tensor size =
        switch (settings.noise()) {
          case NONE, FIXED -> Torch.placed(torch.zeros(1));
          case MAGNITUDE -> offsets().abs();
          case VARIANCE -> sigma();
        };
    return size.square()
        .mul(Torch.scalar(settings.lambda2()))
        .sub(size, Torch.scalar(settings.lambda1()))
        .sum();
  }

  /** The layer as the device runs it. */
  Perturbation deployed() {
    float[] places = Torch.floats(orders);
    int[][] secretOrders = new int[settings.orders()][shape[0]];
    for (int i = 0; i < places.length; i++) {
      secretOrders[i / shape[0]][i % shape[0]] = (int) places[i];
    }
    return switch (settings.noise()) {
      case NONE -> new Perturbation(shape, new float[1], 0, secretOrders);
      case FIXED ->
          new Perturbation(
              shape, new float[] {(float) settings.mean()}, settings.sigma(), secretOrders);
      case MAGNITUDE -> new Perturbation(shape, Torch.floats(offsets()), 0, secretOrders);
      case VARIANCE ->
          new Perturbation(shape, Torch.floats(mean), sigma().item_double(), secretOrders);
    };
  }

  private Tensor sigma() {
    return logSigma.mul(Torch.scalar(SPEED)).exp();
  }

  private Tensor offsets() {
    return mean.mul(Torch.scalar(SPEED));
  }
}
