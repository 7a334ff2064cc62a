package dev.blindfold.client.internal.csps;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Two-dimensional holographic reduced representations (section 4.1): binding is circular
 * convolution with a secret, each channel with its own. Thread-safe.
 */
public final class Hrr {
  /** Where an unprojected secret has less power than this, it is taken to have this much. */
  public static final double LEAST_POWER = 1e-12;

  private final int channels;
  private final int height;
  private final int width;
  private final Fourier rowFft;
  private final Fourier columnFft;

  /** A secret, held as its spectrum. */
  public static final class Secret {
    /** Per channel, real and imaginary parts in turn. */
    private final float[][] spectrum;

    private Secret(float[][] spectrum) {
      this.spectrum = spectrum;
    }

    /** Each frequency times its own power to this exponent: -½ is the projection π. */
    Secret scaled(double exponent) {
      float[][] scaled = Arrays.stream(spectrum).map(float[]::clone).toArray(float[][]::new);
      for (float[] channel : scaled) {
        for (int i = 0; i < channel.length; i += 2) {
          float factor =
              (float)
                  Math.pow(
                      Math.max(
                          LEAST_POWER, channel[i] * channel[i] + channel[i + 1] * channel[i + 1]),
                      exponent);
          channel[i] *= factor;
          channel[i + 1] *= factor;
        }
      }
      return new Secret(scaled);
    }

    @Override
    public String toString() {
      return "Secret";
    }
  }

  public Hrr(int channels, int height, int width) {
    this.channels = channels;
    this.height = height;
    this.width = width;
    this.rowFft = new Fourier(width);
    this.columnFft = new Fourier(height);
  }

  /**
   * Draws π(N(0, 1/d)). Projecting white Gaussian noise leaves independent uniform phases, mirrored
   * so that the secret is real, so those are drawn directly.
   */
  public Secret newSecret(Random random) {
    int plane = height * width;
    byte[] entropy = new byte[Integer.BYTES * channels * (plane / 2 + 2)];
    random.nextBytes(entropy);
    IntBuffer phases = ByteBuffer.wrap(entropy).asIntBuffer();
    float[][] spectrum = new float[channels][2 * plane];
    for (float[] channel : spectrum) {
      for (int at = 0; at < plane; at++) {
        int mirror = (height - at / width) % height * width + (width - at % width) % width;
        if (at == mirror) {
          channel[2 * at] = (phases.get() >> 31) | 1;
        } else if (at < mirror) {
          double phase = phases.get() * (Math.PI / 0x1p31);
          channel[2 * at] = channel[2 * mirror] = (float) Math.cos(phase);
          channel[2 * at + 1] = (float) Math.sin(phase);
          channel[2 * mirror + 1] = -channel[2 * at + 1];
        }
      }
    }
    return new Secret(spectrum);
  }

  /** The secret with these values, as they are. */
  Secret secretOf(float[] values) {
    return new Secret(
        IntStream.range(0, channels).mapToObj(c -> spectrum(values, c)).toArray(float[][]::new));
  }

  private float[] spectrum(float[] image, int channel) {
    int plane = height * width;
    float[] work = new float[2 * plane];
    for (int i = 0; i < plane; i++) {
      work[2 * i] = image[channel * plane + i];
    }
    transform(work);
    return work;
  }

  /** Equation 1. */
  public float[] bind(float[] image, Secret secret) {
    return convolve(image, secret, 1);
  }

  /** Binds with the secret's inverse, which at magnitude 1 is its conjugate. */
  public float[] unbind(float[] bound, Secret secret) {
    return convolve(bound, secret, -1);
  }

  private float[] convolve(float[] image, Secret secret, int conjugate) {
    int plane = height * width;
    float[] result = new float[channels * plane];
    for (int c = 0; c < channels; c++) {
      float[] work = spectrum(image, c);
      // The inverse transform is the forward one between two conjugations.
      float[] key = secret.spectrum[c];
      for (int i = 0; i < work.length; i += 2) {
        float imaginary = conjugate * key[i + 1];
        float real = work[i] * key[i] - work[i + 1] * imaginary;
        work[i + 1] = -(work[i] * imaginary + work[i + 1] * key[i]);
        work[i] = real;
      }
      transform(work);
      for (int i = 0; i < plane; i++) {
        result[c * plane + i] = work[2 * i] / plane;
      }
    }
    return result;
  }

  private void transform(float[] work) {
    float[] turned = new float[work.length];
    columnFft.columns(work, turned);
    transpose(work, height, width, turned);
    rowFft.columns(turned, work);
    transpose(turned, width, height, work);
  }

  private static void transpose(float[] from, int rows, int columns, float[] to) {
    for (int y = 0; y < rows; y++) {
      for (int x = 0; x < columns; x++) {
        to[2 * (x * rows + y)] = from[2 * (y * columns + x)];
        to[2 * (x * rows + y) + 1] = from[2 * (y * columns + x) + 1];
      }
    }
  }
}
