package dev.blindfold.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Json;
import dev.blindfold.core.Sha256;
import dev.blindfold.core.model.Manifests;
import dev.blindfold.testkit.Fixtures;
import dev.blindfold.testkit.JsonFuzzer;
import dev.blindfold.testkit.Mutations;
import dev.blindfold.testkit.SecondRelease;
import dev.blindfold.testkit.TestBudget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Manifests and plans that are wrong but have the right checksums, as a faulty tool would write
 * them.
 */
class ManifestFuzzIT {

  private static final int ITERATIONS = TestBudget.MODEL_FUZZ_ITERATIONS;

  @TempDir Path folder;

  private static ObjectNode contents(Path manifest) {
    return Json.read(manifest, ObjectNode.class).without(List.of("format", "checksum"));
  }

  private Path copyModel(String name) throws IOException {
    return Fixtures.copy(Fixtures.findModel(name), folder.resolve(name));
  }

  private static void use(Path model) {
    try (Classifier classifier = Classifier.builder(model).open()) {
      Prediction prediction =
          model.endsWith("mpc-forest")
              ? classifier.classify(
                  classifier.rows(SecondRelease.resolve("inputs/readings.csv")).getFirst())
              : classifier.classify(Fixtures.TROUSER);
      assertThat(prediction.label()).isNotNull();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "pad,client",
    "pad,server",
    "csps,client",
    "hdc,client",
    "split,client",
    "mpc-smooth,client",
    "mpc-smooth,server",
    "mpc-forest,client"
  })
  void open_rejectsMutatedManifest(String name, String half) throws IOException {
    Path model = copyModel(name);
    Path file = model.resolve(half).resolve(Manifests.FILE);
    byte[] original = Files.readAllBytes(file);
    JsonFuzzer.assertRejectsMutations(
        contents(file),
        26,
        ITERATIONS,
        mutated -> {
          Files.write(file, Manifests.write(mutated));
          use(model);
        });

    // These keep the stored checksum, so only a change to white space may pass.
    Random random = new Random(26);
    for (int i = 0; i < ITERATIONS; i++) {
      Files.write(file, Mutations.ofBytes(original, random));
      Throwable failure = catchThrowable(() -> use(model));
      Mutations.assertClear(failure, i);
      if (failure == null) {
        assertThat(Json.read(file, JsonNode.class)).isEqualTo(Json.MAPPER.readTree(original));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "pad,plan.json",
    "hdc,hdc.json",
    "split,perturbation.json",
    "mpc-smooth,mpc.json",
    "mpc-forest,features.json"
  })
  void open_rejectsMutatedPlan(String name, String planFile) throws IOException {
    Path model = copyModel(name);
    Path file = model.resolve("client").resolve(planFile);
    ObjectNode manifest = contents(file.resolveSibling(Manifests.FILE));
    JsonFuzzer.assertRejectsMutations(
        Json.read(file, JsonNode.class),
        27,
        ITERATIONS,
        mutated -> {
          Files.writeString(file, mutated.toString());
          manifest.withObjectProperty("files").put(planFile, Sha256.of(mutated.toString()));
          Files.write(file.resolveSibling(Manifests.FILE), Manifests.write(manifest));
          use(model);
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"pad", "csps", "hdc", "split", "mpc-forest"})
  void damageToAnyFileIsNamed(String scheme) throws IOException {
    Path model = copyModel(scheme);
    try (Stream<Path> files = Files.walk(model)) {
      for (Path file :
          files
              .filter(path -> Files.isRegularFile(path) && !path.endsWith("config.pbtxt"))
              .toList()) {
        byte[] whole = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(whole, whole.length / 2));
        Throwable failure = catchThrowable(() -> use(model));
        assertThat(failure)
            .isInstanceOf(BadInputException.class)
            .hasMessageContainingAll("damaged", file.getFileName().toString());
        Mutations.assertClear(failure, file);
        Files.write(file, whole);
      }
    }
  }
}
