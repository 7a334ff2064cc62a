package dev.blindfold.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.blindfold.audit.cluster.Clusterer;
import dev.blindfold.audit.cluster.Umap;
import dev.blindfold.audit.score.ClusterScores;
import dev.blindfold.audit.score.ImageScores;
import dev.blindfold.audit.score.LabelScores;
import dev.blindfold.audit.score.LinkScores;
import dev.blindfold.core.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Holds the scores and the clusterings to scikit-learn's and scikit-image's. */
class ReferenceTest {
  private static final JsonNode REFERENCE = read();

  private static JsonNode read() {
    try (InputStream in = ReferenceTest.class.getResourceAsStream("/reference.json")) {
      return Json.MAPPER.readTree(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static <T> T get(JsonNode parent, String name, Class<T> type) {
    return Json.MAPPER.convertValue(parent.get(name), type);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void imageScores(int number) {
    JsonNode expected = REFERENCE.get("images").get(number);
    float[] a = get(expected, "a", float[].class);
    float[] b = get(expected, "b", float[].class);
    assertThat(ImageScores.mse(a, b)).isCloseTo(expected.get("mse").asDouble(), within(1e-7));
    assertThat(ImageScores.psnr(ImageScores.mse(a, b)))
        .isCloseTo(expected.get("psnr").asDouble(), within(1e-5));
    assertThat(ImageScores.ssim(a, b, get(expected, "shape", int[].class)))
        .isCloseTo(expected.get("ssim").asDouble(), within(1e-6));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void labelScores(int number) {
    JsonNode expected = REFERENCE.get("labels").get(number);
    int[] truth = get(expected, "truth", int[].class);
    int[] guesses = get(expected, "guesses", int[].class);
    boolean[] first = new boolean[truth.length];
    IntStream.range(0, truth.length).forEach(i -> first[i] = truth[i] == 0);
    assertThat(ClusterScores.adjustedRandIndex(truth, guesses))
        .isCloseTo(expected.get("ari").asDouble(), within(1e-12));
    assertThat(LabelScores.balancedAccuracy(truth, guesses).value())
        .isCloseTo(expected.get("balanced").asDouble(), within(1e-12));
    assertThat(LinkScores.of(first, get(expected, "scores", double[].class)).auc().value())
        .isCloseTo(expected.get("auc").asDouble(), within(1e-12));
  }

  @ParameterizedTest
  @EnumSource(Clusterer.class)
  void clusterings(Clusterer method) {
    JsonNode expected = REFERENCE.get("clusters");
    int[] groups = method.cluster(get(expected, "points", double[][].class), 3, 1);
    assertThat(ClusterScores.adjustedRandIndex(get(expected, method.name(), int[].class), groups))
        .isGreaterThan(0.97);
  }

  @Test
  void umapKeepsNeighboursTogether() {
    JsonNode expected = REFERENCE.get("clusters");
    double[][] layout = Umap.layout(get(expected, "points", double[][].class), 1);
    assertThat(
            ClusterScores.adjustedRandIndex(
                get(expected, "SPECTRAL", int[].class), Clusterer.SPECTRAL.cluster(layout, 3, 1)))
        .isGreaterThan(0.8);
  }
}
