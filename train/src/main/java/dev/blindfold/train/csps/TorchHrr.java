package dev.blindfold.train.csps;

import dev.blindfold.train.net.Torch;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch;

/** Binding for autograd, on batches. A test holds it equal to the device's own {@code Hrr}. */
public final class TorchHrr {
  private TorchHrr() {}

  /** A fresh secret for each image and channel of {@code like}, as its spectrum. */
  public static Tensor newSecrets(Tensor like) {
    return project(torch.randn_like(like));
  }

  /** The spectrum of π(x), which has magnitude 1 at every frequency. */
  public static Tensor project(Tensor x) {
    Tensor spectrum = torch.fft_rfft2(x);
    return spectrum.div(spectrum.abs().clamp_min(Torch.scalar(1e-12)));
  }

  public static Tensor bind(Tensor images, Tensor secrets) {
    return Torch.inverseSpectrum(torch.fft_rfft2(images).mul(secrets), images);
  }

  public static Tensor unbind(Tensor bound, Tensor secrets) {
    return bind(bound, secrets.conj());
  }
}
