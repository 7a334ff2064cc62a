package dev.blindfold.audit.score;

import dev.blindfold.audit.attack.ImageShift;
import dev.blindfold.train.csps.TorchHrr;
import dev.blindfold.train.net.Torch;
import java.util.Arrays;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch;

/** How close images with pixels from 0 to 1 are, as scikit-image defines it. */
public final class ImageScores {
  /** The PSNR of a perfect copy, which would be infinite. */
  public static final double MAX_PSNR = 100;

  private static final int WINDOW = 7;

  private ImageScores() {}

  public static double mse(float[] a, float[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += (double) (a[i] - b[i]) * (a[i] - b[i]);
    }
    return sum / a.length;
  }

  public static double psnr(double mse) {
    return Math.min(MAX_PSNR, -10 * Math.log10(mse));
  }

  /** Structural similarity in 7×7 uniform windows, averaged over positions and channels. */
  public static double ssim(float[] a, float[] b, int[] shape) {
    int rows = Math.min(WINDOW, shape[1]);
    int columns = Math.min(WINDOW, shape[2]);
    double count = rows * columns;
    double unbias = count / Math.max(1, count - 1);
    double total = 0;
    int windows = 0;
    for (int corner = 0; corner < a.length; corner++) {
      if (corner % shape[2] + columns > shape[2]
          || corner / shape[2] % shape[1] + rows > shape[1]) {
        continue;
      }
      double sumA = 0;
      double sumB = 0;
      double squares = 0;
      double products = 0;
      for (int row = 0; row < rows; row++) {
        for (int at = corner + row * shape[2], end = at + columns; at < end; at++) {
          sumA += a[at];
          sumB += b[at];
          squares += (double) a[at] * a[at] + (double) b[at] * b[at];
          products += (double) a[at] * b[at];
        }
      }
      double cross = sumA * sumB / (count * count);
      double own = (sumA * sumA + sumB * sumB) / (count * count);
      total +=
          (2 * cross + 1e-4)
              * (2 * unbias * (products / count - cross) + 9e-4)
              / ((own + 1e-4) * (unbias * (squares / count - own) + 9e-4));
      windows++;
    }
    return total / windows;
  }

  /**
   * {@code guess} with each channel shifted, and turned by half if that helps, to fit {@code
   * truth}.
   */
  public static float[] aligned(float[] guess, float[] truth, int[] shape) {
    int height = shape[1];
    int width = shape[2];
    int plane = height * width;
    int[] best =
        Torch.inference(() -> {
          Tensor target = Torch.tensor(shape, truth);
          Tensor spectrum = torch.fft_rfft2(Torch.tensor(shape, guess));
          return Torch.argmax(
              Torch.cat(
                  1,
                  TorchHrr.unbind(target, spectrum).flatten(1, -1),
                  TorchHrr.bind(target, spectrum).flatten(1, -1)));
        });
    return ImageShift.of(
        guess,
        shape,
        channel -> {
          int turned = best[channel] / plane;
          return new ImageShift(
              best[channel] % plane / width + turned * (1 - height),
              best[channel] % width + turned * (1 - width),
              turned == 1);
        });
  }

  /**
   * The sign test: the chance that a fair coin gives this many gains above 0. Ties do not count.
   */
  public static double pValue(double[] gains) {
    return LabelScores.atLeast(
        (int) Arrays.stream(gains).filter(gain -> gain > 0).count(),
        (int) Arrays.stream(gains).filter(gain -> gain != 0).count(),
        0.5);
  }
}
