package dev.blindfold.cli;

import dev.blindfold.core.Json;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.Manifests;
import dev.blindfold.device.Summary;
import dev.blindfold.testkit.Fixtures;
import dev.blindfold.testkit.JsonFuzzer;
import dev.blindfold.testkit.TestBudget;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** {@code inspect} sums up a manifest that is wrong but has the right checksum, or refuses it. */
class InspectFuzzTest {
  @ParameterizedTest
  @ValueSource(strings = {"pad", "csps", "hdc", "split", "mpc-residual", "mpc-forest"})
  void aManifest(String scheme, @TempDir Path folder) throws IOException {
    Path model = Fixtures.copy(Fixtures.findModel(scheme), folder.resolve("model"));
    Path file = model.resolve("client").resolve(Manifests.FILE);
    ObjectNode contents = Json.read(file, ObjectNode.class).without(List.of("format", "checksum"));
    JsonFuzzer.assertRejectsMutations(
        contents,
        26,
        TestBudget.FUZZ_ITERATIONS,
        mutated -> {
          Files.write(file, Manifests.write(mutated));
          Summary.of(ClientFolder.open(model)).printVerdict(new PrintWriter(new StringWriter()));
        });
  }
}
