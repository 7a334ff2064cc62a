package dev.blindfold.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.blindfold.client.Classifier;
import dev.blindfold.client.Prediction;
import dev.blindfold.core.Json;
import dev.blindfold.core.Progress;
import dev.blindfold.core.Scheme;
import dev.blindfold.data.Dataset;
import dev.blindfold.testkit.Fixtures;
import dev.blindfold.train.scheme.Preset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** A run that the first release left after 19 of 20 epochs ends as it did there. */
class StoredCheckpointsIT {
  @ParameterizedTest
  @CsvSource({"clothes,clothes,small", "readings,readings.csv,mlp"})
  void aCheckpoint(String name, String data, String architecture, @TempDir Path folder)
      throws IOException {
    String checkpoint = name + ".checkpoint";
    Files.copy(Fixtures.of(checkpoint), folder.resolve(checkpoint));
    Training.run(
        Dataset.read(Fixtures.of("data").resolve(data)),
        new TrainingRequest(
            Scheme.PAD,
            Preset.FAST,
            Map.of("epochs", "20", "width", "4", "architecture", architecture),
            Integer.MAX_VALUE,
            null,
            0,
            true),
        folder.resolve(name),
        Progress.SILENT);

    try (Classifier classifier = Classifier.builder(folder.resolve(name)).open()) {
      List<Prediction> answers =
          classifier.classify(data.endsWith(".csv") ? Fixtures.rows() : Fixtures.images());
      for (int i = 0; i < answers.size(); i++) {
        assertThat(answers.get(i).probabilities())
            .containsExactly(Fixtures.answers(checkpoint)[i], within(0.02f));
      }
      if (data.endsWith(".csv")) {
        List<String> cells =
            Files.readAllLines(Fixtures.of("data").resolve(data)).stream()
                .flatMap(line -> Stream.of(line.split(",")))
                .toList();
        assertThat(
                Json.MAPPER.valueToTree(classifier.manifest().preprocessing()).findValues("knots"))
            .hasSize(4)
            .allSatisfy(knots ->
                assertThat(knots.valueStream().map(JsonNode::toString))
                    .doesNotContainAnyElementsOf(cells));
      }
    }
  }
}
