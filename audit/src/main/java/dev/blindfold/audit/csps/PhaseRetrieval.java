package dev.blindfold.audit.csps;

import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Signal;
import dev.blindfold.train.net.Torch;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.pytorch.NoGradGuard;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch;
import org.bytedeco.pytorch.global.torch.ScalarType;

/**
 * Rebuilds an image from its Fourier magnitudes. From a first guess, Fienup's hybrid input-output
 * method looks for phases under which every pixel lies between black and white, and is black
 * wherever training images are. Magnitudes fix an image only up to a shift and a half-turn.
 */
final class PhaseRetrieval {
  private static final double FEEDBACK = 0.9;

  /** The mean brightness that a pixel needs to count as support: strict at first, then less so. */
  private static final double[] SUPPORTS = {8e-3, 2e-3, 2e-3, 1e-4};

  private static final int ROUND = 50;
  private static final double SOLVED = 2e-3;

  /** Pixels times iterations, at quick effort. */
  private static final double WORK = 1.2e9;

  private final Knowledge known;
  private final Signal bound;
  private final Tensor meanImage;
  private final float[][] states;
  private final float[][] best;
  private final double[] errors;

  private final double work;

  /** Takes on as many of the bound images as the effort allows. */
  PhaseRetrieval(Knowledge known, Signal bound, Signal start) {
    this.work = WORK * known.effort().factor() / bound.length();
    int count =
        (int)
            Math.min(
                Math.min(bound.size(), 2 * known.effort().repeated()), Math.max(8, work / 3_000));
    this.known = known;
    this.bound = bound;
    this.meanImage = Torch.tensor(bound.shape(), known.images().average()).unsqueeze(0);
    this.states = IntStream.range(0, count).mapToObj(start::row).toArray(float[][]::new);
    this.best = states.clone();
    this.errors =
        DoubleStream.generate(() -> Double.POSITIVE_INFINITY).limit(states.length).toArray();
  }

  /** White where training images have ink with some regularity, and black elsewhere. */
  private Tensor ceiling(double support) {
    return known.toInputs(meanImage.gt(Torch.scalar(support)).to(ScalarType.Float));
  }

  /** Iterates on the images that are not solved yet, and says how long the hardest one took. */
  long run() {
    long most = Math.round(10_000 * known.effort().factor());
    long iterations = 0;
    for (double spent = 0; spent < work && iterations < most; iterations += ROUND) {
      int[] open = IntStream.range(0, errors.length).filter(i -> errors[i] > SOLVED).toArray();
      if (open.length == 0) {
        break;
      }
      double support =
          SUPPORTS[(int) (SUPPORTS.length * Math.max(spent / work, (double) iterations / most))];
      // Small slices stay in the cache, and libtorch's transforms use only one thread each.
      int slice = Math.max(1, (1 << 14) / bound.length());
      IntStream.range(0, (open.length + slice - 1) / slice)
          .parallel()
          .forEach(part ->
              round(
                  Arrays.copyOfRange(open, part * slice, Math.min(open.length, (part + 1) * slice)),
                  support));
      spent += (double) ROUND * open.length;
    }
    return iterations;
  }

  /** Each image's most consistent state so far. */
  Signal best() {
    return Signal.of(bound.shape(), best);
  }

  private void round(int[] images, double support) {
    try (PointerScope scope = new PointerScope();
        NoGradGuard guard = new NoGradGuard()) {
      Tensor magnitudes = torch.fft_rfft2(bound.tensor(images)).abs();
      Tensor x = known.toInputs(Signal.of(bound.shape(), states).tensor(images));
      Tensor low = known.toInputs(torch.zeros_like(meanImage));
      Tensor high = ceiling(support);
      for (int i = 0; i < ROUND; i++) {
        try (PointerScope step = new PointerScope()) {
          // The projection form of the method, which also handles an upper bound.
          Tensor y = withMagnitudes(x, magnitudes);
          Tensor reflected =
              y.add(
                  y.sub(x).sub(y, Torch.scalar(1 - FEEDBACK)).add(low, Torch.scalar(1 - FEEDBACK)));
          x.add_(reflected.clamp_min(low).clamp_max(high))
              .sub_(y, Torch.scalar(FEEDBACK))
              .sub_(low, Torch.scalar(1 - FEEDBACK));
        }
      }
      Tensor y = withMagnitudes(x, magnitudes);
      Tensor candidate = y.clamp_min(low).clamp_max(ceiling(0));
      float[] misfit =
          Torch.floats(
              known.toPixels(y).sub(known.toPixels(candidate)).square().mean(1, 2, 3).sqrt());
      for (int i = 0; i < images.length; i++) {
        states[images[i]] = Torch.floats(known.toPixels(x.narrow(0, i, 1)));
        if (misfit[i] < errors[images[i]]) {
          errors[images[i]] = misfit[i];
          best[images[i]] = Torch.floats(known.toPixels(candidate.narrow(0, i, 1)));
        }
      }
    }
  }

  /** The nearest images that have the given magnitudes. */
  private static Tensor withMagnitudes(Tensor x, Tensor magnitudes) {
    Tensor parts = torch.view_as_real(torch.fft_rfft2(x));
    // In real arithmetic, which libtorch does several times faster than complex.
    Tensor real = parts.select(-1, 0);
    Tensor imaginary = parts.select(-1, 1);
    Tensor factor =
        real.mul(real)
            .addcmul_(imaginary, imaginary)
            .add_(Torch.scalar(1e-20))
            .rsqrt_()
            .mul_(magnitudes);
    return Torch.inverseSpectrum(torch.view_as_complex(parts.mul_(factor.unsqueeze(-1))), x);
  }
}
