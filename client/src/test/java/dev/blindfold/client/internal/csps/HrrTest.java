package dev.blindfold.client.internal.csps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class HrrTest {
  private static float[] noise(Random random, int size) {
    float[] values = new float[size];
    for (int i = 0; i < size; i++) {
      values[i] = (float) random.nextGaussian();
    }
    return values;
  }

  /** Binding an impulse gives the secret itself. */
  private static float[] spatial(Hrr hrr, Hrr.Secret secret, int channels, int plane) {
    float[] impulse = new float[channels * plane];
    for (int c = 0; c < channels; c++) {
      impulse[c * plane] = 1;
    }
    return hrr.bind(impulse, secret);
  }

  @Property(tries = 60, seed = "2")
  void bindingIsCircularConvolutionAndUnbindingUndoesIt(
      @ForAll @IntRange(min = 1, max = 3) int channels,
      @ForAll @IntRange(min = 1, max = 19) int height,
      @ForAll @IntRange(min = 1, max = 19) int width,
      @ForAll long seed) {
    Random random = new Random(seed);
    int plane = height * width;
    Hrr hrr = new Hrr(channels, height, width);
    Hrr.Secret secret = hrr.newSecret(random);
    float[] kernel = spatial(hrr, secret, channels, plane);
    float[] image = noise(random, channels * plane);
    float[] expected = new float[image.length];
    for (int at = 0; at < image.length; at++) {
      int base = at / plane * plane;
      for (int from = 0; from < plane; from++) {
        int row = Math.floorMod(at % plane / width - from / width, height);
        int column = Math.floorMod(at % width - from % width, width);
        expected[at] += image[base + from] * kernel[base + row * width + column];
      }
    }
    float[] bound = hrr.bind(image, secret);
    assertThat(bound).containsExactly(expected, within(1e-4f));
    assertThat(hrr.unbind(bound, secret)).containsExactly(image, within(1e-4f));
  }

  @Test
  void theSecretHasMagnitudeOneAtEveryFrequency() {
    Hrr hrr = new Hrr(1, 6, 7);
    float[] kernel = spatial(hrr, hrr.newSecret(new Random(3)), 1, 42);
    for (int frequency = 0; frequency < 42; frequency++) {
      double real = 0;
      double imaginary = 0;
      for (int i = 0; i < 42; i++) {
        int rows = frequency / 7 * (i / 7);
        double angle = 2 * Math.PI * (rows / 6.0 + frequency % 7 * (i % 7) / 7.0);
        real += kernel[i] * Math.cos(angle);
        imaginary += kernel[i] * Math.sin(angle);
      }
      assertThat(Math.hypot(real, imaginary)).isCloseTo(1, within(1e-5));
    }
  }

  @Test
  void eachChannelHasItsOwnSecretAndNoneIsPrinted() {
    Hrr hrr = new Hrr(2, 4, 4);
    Hrr.Secret secret = hrr.newSecret(new Random(4));
    float[] kernel = spatial(hrr, secret, 2, 16);
    assertThat(Arrays.copyOfRange(kernel, 0, 16)).isNotEqualTo(Arrays.copyOfRange(kernel, 16, 32));
    assertThat(secret).hasToString("Secret");
  }
}
