package dev.blindfold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.core.Scheme;
import dev.blindfold.core.model.ClientFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class DemoModelsTest {
  @Test
  void extract_givesSmallModelsWithTheSettingsOfDemoTrain(@TempDir Path directory)
      throws IOException {
    DemoModels.extract(directory);

    for (Scheme scheme : Scheme.values()) {
      ClientFolder model = ClientFolder.open(DemoModels.getPath(directory, scheme));
      model.verify();
      model.serverHalf().verify();
      JsonNode settings = model.manifest().provenance().settings();
      assertThat(model.manifest().scheme()).isEqualTo(scheme);
      assertThat(settings.required("epochs").asInt()).isEqualTo(DemoModels.DEFAULT_EPOCHS);
      assertThat(DemoModels.getSettings(scheme))
          .allSatisfy((name, value) ->
              assertThat(settings.required(name).asString().replaceFirst("\\.0$", ""))
                  .isEqualToIgnoringCase(value));
    }
    try (Stream<Path> files = Files.walk(directory)) {
      assertThat(files.filter(Files::isRegularFile).mapToLong(file -> file.toFile().length()).sum())
          .isLessThan(3_000_000);
    }
  }
}
