package dev.blindfold.core.image;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.core.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.IntSummaryStatistics;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** One picture in every form, against what Pillow makes of each. The script in bench wrote them. */
class PillowTest {
  private static final Path FOLDER = Path.of("src/test/resources/pillow");
  private static final JsonNode EXPECTED =
      Json.read(FOLDER.resolve("expected.json"), JsonNode.class);

  static Stream<String> forms() {
    return EXPECTED.properties().stream().map(Map.Entry::getKey);
  }

  @ParameterizedTest
  @MethodSource("forms")
  void preprocessingAgrees(String name) throws IOException {
    byte[] expected = EXPECTED.get(name).binaryValue();
    byte[] actual = Preprocessing.unit(3, 16, 20).fit(Image.read(FOLDER.resolve(name))).pixels();
    IntSummaryStatistics errors =
        IntStream.range(0, actual.length)
            .map(i -> Math.abs((actual[i] & 0xff) - (expected[i] & 0xff)))
            .summaryStatistics();
    // For lossy WebP, Java's decoder repeats each chroma sample where libwebp interpolates.
    assertThat(errors.getMax())
        .as("%s: %s", name, errors)
        .isLessThanOrEqualTo(name.startsWith("lossy") ? 6 : name.matches(".*jpe?g.*") ? 2 : 0);
  }
}
