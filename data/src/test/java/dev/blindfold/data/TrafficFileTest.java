package dev.blindfold.data;

import static java.nio.charset.StandardCharsets.UTF_32LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.blindfold.core.BadInputException;
import dev.blindfold.testkit.Npz;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrafficFileTest {
  private static final byte[] LABELS = Npz.array("<U3", "dogox\0".getBytes(UTF_32LE), 2);

  @TempDir Path folder;

  private TrafficFile open(String type, String hex, int... shape) throws IOException {
    byte[] sent = Npz.array(type, HexFormat.of().parseHex(hex), shape);
    return TrafficFile.open(
        Npz.write(folder.resolve("t.npz"), Map.of("sent", sent, "labels", LABELS)), null);
  }

  @ParameterizedTest
  @CsvSource({
    "|i1,01ff,-1",
    "|u1,01ff,255",
    "<f2,003c00c0,-2",
    ">i2,0001fffe,-2",
    "<u4,01000000ffffffff,4294967295",
    "<u8,01000000000000000000000000000080,9223372036854775808"
  })
  void everyKindOfNumberIsReadAsNumPyReadsIt(String type, String hex, float second)
      throws IOException {
    TrafficFile file = open(type, hex, 2, 1);

    assertThat(file.rows(file.sent(), new int[] {1, 0}))
        .isDeepEqualTo(new float[][] {{second}, {1}});
    assertThat(file.labels().values()).containsExactly("dog", "ox");
  }

  @ParameterizedTest
  @CsvSource({
    "<f2,003c007e,2,row 1 holds NaN",
    "|u1,010203,3,3 rows for 2 labels",
    "|S1,6162,2,text where numbers",
    "|O8,00,2,astype",
    "<i2,0100,2,truncated"
  })
  void whatCannotBeAttackedIsRefused(String type, String hex, int rows, String message) {
    assertThatThrownBy(() -> open(type, hex, rows, 1))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("sent", message);
  }

  @Test
  void aSensitiveColumnFollowsItsRowsEvenIfTheyAreAlikeAndMayBeAFeature() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("t.csv"),
            IntStream.range(0, 24)
                .mapToObj(i ->
                    (20 + i / 2 * 7 % 12)
                        + ","
                        + List.of("Female", "male", "female", "NA").get(i % 4)
                        + ","
                        + (i < 12))
                .collect(Collectors.joining("\n", "age,sex,label\n", "\n")));
    Dataset data = Dataset.read(file, new TableOptions(null, List.of("sex"), List.of(), null));
    List<Example> first =
        Partition.forScoring(data, data.classes(), List.of()).test().subList(0, 4);

    SensitiveColumn sex = SensitiveColumn.read(file, data, "sex");

    assertThat(Arrays.stream(sex.of(first)).mapToObj(sex.values()::get))
        .containsExactly("female", "male", "female", "(missing)");
    assertThat(SensitiveColumn.read(file, data, "age").values())
        .containsExactly("at most 25", "more than 25");
    assertThatThrownBy(() -> SensitiveColumn.read(file, data, "label"))
        .hasMessageContaining("is the label");
  }
}
