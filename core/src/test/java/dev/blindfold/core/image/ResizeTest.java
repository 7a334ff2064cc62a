package dev.blindfold.core.image;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResizeTest {
  private static Preprocessing cropping(String resize) {
    return new Preprocessing(
        1, 2, 2, Resize.parse(resize), false, 1, new double[] {0}, new double[] {1});
  }

  /** The pixels are torchvision 0.25's, and for floor those of Pillow's resize and crop. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          5 | 11 | 7 | [145.0, 101.0, 104.0, 111.0]
          5,floor | 11 | 7 | [150.0, 145.0, 145.0, 101.0]
          3 | 2 | 2 | [0.0, 24.0, 85.0, 82.0]
          4,bicubic | 9 | 13 | [93.0, 120.0, 92.0, 114.0]
          3x4 | 9 | 5 | [177.0, 179.0, 167.0, 132.0]
          """)
  void resizingThenCroppingHappensOnce(String resize, int width, int height, String expected) {
    byte[] pixels = new byte[width * height];
    IntStream.range(0, pixels.length).forEach(i -> pixels[i] = (byte) (37 * i * i + 11 * i));
    Preprocessing steps = cropping(resize);
    Image image = new Image(1, height, width, pixels);
    assertThat(Arrays.toString(steps.apply(image))).isEqualTo(expected);
    assertThat(Arrays.toString(steps.apply(steps.fit(image)))).isEqualTo(expected);
    assertThat(steps.resize()).hasToString(resize);
  }

  @Test
  void aCropLargerThanTheImageIsRefused() {
    assertThatThrownBy(() -> cropping("1")).hasMessageContaining("too small to crop 2x2");
  }
}
