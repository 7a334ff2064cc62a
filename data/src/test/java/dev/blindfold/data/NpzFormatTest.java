package dev.blindfold.data;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.blindfold.core.BadInputException;
import dev.blindfold.testkit.Npz;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NpzFormatTest {
  @TempDir Path folder;

  private static byte[] npy(String type, String shape, int... bytes) {
    byte[] elements = new byte[bytes.length];
    IntStream.range(0, bytes.length).forEach(i -> elements[i] = (byte) bytes[i]);
    return Npz.array(
        type,
        elements,
        Pattern.compile(",\\s*").splitAsStream(shape).mapToInt(Integer::parseInt).toArray());
  }

  private Path npz(Map<String, byte[]> arrays) throws IOException {
    return Npz.write(folder.resolve("data.npz"), arrays);
  }

  @Test
  void medMnistsLayoutWithColour() throws IOException {
    Dataset data =
        Dataset.read(
            npz(
                Map.of(
                    "val_images",
                    npy("|u1", "1, 1, 2, 3", 1, 2, 3, 4, 5, 200),
                    "val_labels",
                    npy("|u1", "1, 1", 2))));
    assertThat(data.classes()).containsExactly("2");
    assertThat(data.validation().get(0).image().pixels()).containsExactly(1, 4, 2, 5, 3, 200);
  }

  private static byte[] markFortranOrder(byte[] npy) {
    return new String(npy, ISO_8859_1).replace("False", "True ").getBytes(ISO_8859_1);
  }

  @Test
  void read_transposesFortranOrder() throws IOException {
    // Two 2×2 images of 16-bit pixels, 1 to 4 and 5 to 8, with the first axis running fastest.
    byte[] images = npy("<u2", "2, 2, 2", 1, 0, 5, 0, 3, 0, 7, 0, 2, 0, 6, 0, 4, 0, 8, 0);
    byte[] labels = npy("|u1", "2", 0, 1);

    Dataset data =
        Dataset.read(npz(Map.of("x_train", markFortranOrder(images), "y_train", labels)));

    assertThat(data.train().get(0).image().pixels()).containsExactly(1, 2, 3, 4);
    assertThat(data.train().get(1).image().pixels()).containsExactly(5, 6, 7, 8);
    Path truncated =
        npz(Map.of("x_train", markFortranOrder(npy("|u1", "2, 2, 2", 1)), "y_train", labels));
    assertThatThrownBy(() -> Dataset.read(truncated)).hasMessageContaining("[2, 2, 2]");
  }

  @Test
  void kerassLayoutWithWideLabels() throws IOException {
    Dataset data =
        Dataset.read(
            npz(
                Map.of(
                    "x_train",
                    npy("|u1", "2, 1, 1", 7, 8),
                    "y_train",
                    npy(">i2", "2,", 0, 1, 1, 0))));
    assertThat(data.classes()).containsExactly("1", "256");
  }

  @Test
  void gapsInTheLabelsAreNoClassesAndUnreadArraysAreNamed() throws IOException {
    Dataset data =
        Dataset.read(
            npz(
                Map.of(
                    "x_train",
                    npy("|u1", "3, 1, 1", 7, 8, 9),
                    "y_train",
                    npy("|u1", "3,", 10, 2, 1),
                    "x_test",
                    npy("|u1", "1, 1, 1", 6),
                    "y_test",
                    npy("|u1", "1,", 10),
                    "x_holdout",
                    npy("|u1", "1, 1, 1", 5))));
    assertThat(data.classes()).containsExactly("1", "2", "10");
    assertThat(data.train()).extracting(Example::label).containsExactly(2, 1, 0);
    assertThat(data.test()).extracting(Example::label).containsExactly(2);
    assertThat(String.join("\n", data.notices()))
        .contains("3 of the labels from 0 to 10", "x_holdout")
        .doesNotContain("x_test");
    // A model with an output for every number still gets each example's own.
    assertThat(Partition.forScoring(data, DataFiles.numbers(11), List.of()).train())
        .extracting(Example::label)
        .containsExactly(10, 2, 1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "|u1;1, 99999, 99999;pixels",
        "|u1;1, 2, 2, 5;grey or RGB",
        "|u1;1, 3, 3;truncated",
        "|O8;1, 1, 1;plain numbers",
        "<f4;1, 1, 1;whole number",
        "|u1;1, 1, 2;damaged"
      })
  void anArrayThatIsNotImagesIsRefused(String type, String shape, String message)
      throws IOException {
    Path file =
        npz(Map.of("x_train", npy(type, shape, 0, 0, 0, 0x3f), "y_train", npy("|u1", "1,", 0)));
    assertThatThrownBy(() -> Dataset.read(file))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }
}
