package dev.blindfold.train.csps;

import dev.blindfold.client.internal.csps.Binding;
import dev.blindfold.client.internal.csps.Hrr;
import dev.blindfold.client.internal.csps.HrrBinding;
import dev.blindfold.train.net.Torch;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch;

/**
 * Every {@link Binding} for autograd, on batches. A test holds it equal to the device's own. A key
 * is a secret in the form that binds: a spectrum for a convolution, and otherwise the matrix
 * itself.
 */
record TorchBinding(Binding.Kind kind, boolean projection) {
  /** A fresh key for each image and channel of {@code like}. */
  Tensor draw(Tensor like) {
    Tensor noise = torch.randn_like(like);
    if (kind == Binding.Kind.IVTB) {
      // Without the signs, LAPACK's Q is not uniform over the orthogonal matrices.
      var factors = torch.linalg_qr(noise);
      return factors.get0().mul(factors.get1().diagonal(0, -2, -1).sign().unsqueeze(-2));
    }
    double power = (double) like.size(3) * (kind.convolves() ? like.size(2) : 1);
    return key(noise.div_(Torch.scalar(Math.sqrt(power))));
  }

  Tensor key(Tensor secrets) {
    if (!kind.convolves()) {
      return secrets;
    }
    return projection ? TorchHrr.project(laidOut(secrets)) : torch.fft_rfft2(laidOut(secrets));
  }

  /** The values of the secrets behind {@code keys}, in the shape of {@code like}. */
  Tensor values(Tensor keys, Tensor like) {
    return kind.convolves()
        ? Torch.inverseSpectrum(keys, laidOut(like)).reshape(like.shape())
        : keys;
  }

  Tensor bind(Tensor images, Tensor keys) {
    return kind.convolves() ? convolve(images, keys) : images.matmul(keys.transpose(-2, -1));
  }

  Tensor unbind(Tensor bound, Tensor keys) {
    if (!kind.convolves()) {
      return bound.matmul(keys);
    }
    return convolve(
        bound,
        projection
            ? keys.conj()
            : keys.conj().div(keys.abs().square().clamp_min(Torch.scalar(Hrr.LEAST_POWER))));
  }

  private Tensor convolve(Tensor images, Tensor spectrum) {
    if (kind != Binding.Kind.HILBERT) {
      return TorchHrr.bind(laidOut(images), spectrum).reshape(images.shape());
    }
    Tensor path = Torch.indices(HrrBinding.hilbert((int) images.size(2), (int) images.size(3)));
    return TorchHrr.bind(laidOut(images).index_select(3, path), spectrum)
        .index_select(3, path.argsort())
        .reshape(images.shape());
  }

  /** In one dimension, an image is one long row. */
  private Tensor laidOut(Tensor images) {
    return kind == Binding.Kind.HRR_2D
        ? images
        : images.reshape(images.size(0), images.size(1), 1, -1);
  }
}
