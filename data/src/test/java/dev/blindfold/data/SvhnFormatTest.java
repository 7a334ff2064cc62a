package dev.blindfold.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.blindfold.core.image.Image;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * SciPy wrote the files: one compressed, and one plain with labels as doubles and a stray variable.
 */
class SvhnFormatTest {
  @Test
  void pixelsAreUprightAndTenIsZero() {
    Dataset data = Dataset.read(Path.of("src/test/resources/svhn"));
    assertThat(data.classes()).hasSize(10).startsWith("0", "1");
    for (List<Example> part : List.of(data.train(), data.test())) {
      assertThat(part).extracting(Example::label).containsExactly(1, 0, 9, 0);
      Image second = part.get(1).image();
      assertThat(second).hasToString("5x4 RGB");
      assertThat(IntStream.range(0, 60).map(i -> second.pixels()[i]).toArray())
          .isEqualTo(IntStream.range(60, 120).toArray());
    }
  }

  @Test
  void anHdf5FileIsToldWhatToDo(@TempDir Path folder) throws IOException {
    byte[] header =
        ByteBuffer.allocate(512)
            .put("MATLAB 7.3".getBytes(UTF_8))
            .put(124, new byte[] {0, 2, 'I', 'M'})
            .array();
    assertThatThrownBy(() -> Dataset.read(Files.write(folder.resolve("digits.mat"), header)))
        .hasMessageContainingAll("digits.mat", "-v7");
  }
}
