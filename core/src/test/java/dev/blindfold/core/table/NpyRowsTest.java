package dev.blindfold.core.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NpyRowsTest {
  private static final Columns MODEL =
      Columns.of(
          IntStream.range(0, 3)
              .<Column>mapToObj(i -> new Column.Raw("" + (i + 1), i, false))
              .toList());

  @TempDir Path folder;

  private List<float[]> read(String shape, String fortran, double... values) throws IOException {
    byte[] header =
        ("{'descr': '<f8', 'fortran_order': " + fortran + ", 'shape': (" + shape + "), }\n")
            .getBytes(UTF_8);
    ByteBuffer file =
        ByteBuffer.allocate(10 + header.length + 8 * values.length).order(ByteOrder.LITTLE_ENDIAN);
    file.put((byte) 0x93)
        .put("NUMPY\1\0".getBytes(UTF_8))
        .putShort((short) header.length)
        .put(header);
    Arrays.stream(values).forEach(file::putDouble);
    return NpyRows.read(Files.write(folder.resolve("x.npy"), file.array()), MODEL).stream()
        .map(Numbers::values)
        .toList();
  }

  @Test
  void eitherOrderGivesTheSameRecords() throws IOException {
    float[][] both = {{1, 2, 3}, {4, 5, 6}};
    assertThat(read("2, 3", "False", 1, 2, 3, 4, 5, 6)).containsExactly(both);
    assertThat(read("2, 1, 3", "True", 1, 4, 2, 5, 3, 6)).containsExactly(both);
    assertThat(read("3,", "False", 1, 2, 3)).containsExactly(both[0]);
  }

  @Test
  void aFileThatDoesNotFitIsRefusedWithItsCause() {
    assertThatThrownBy(() -> read("3, 2", "False", 1, 2, 3, 4, 5, 6))
        .hasMessageContaining("its shape is [3, 2]");
    assertThatThrownBy(() -> read("2, 3", "False", 1, 2, 3, 4)).hasMessageContaining("cut short");
    assertThatThrownBy(() -> read("2, 3", "False", 1, 2, 3, 4, Double.NaN, 6))
        .hasMessageContaining("x.npy[1]: the cell in column 2 is empty");
  }
}
