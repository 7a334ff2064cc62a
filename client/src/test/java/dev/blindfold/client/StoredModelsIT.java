package dev.blindfold.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.blindfold.core.Graphs;
import dev.blindfold.core.Input;
import dev.blindfold.core.Progress;
import dev.blindfold.core.model.ServerFolder;
import dev.blindfold.testkit.Fixtures;
import dev.blindfold.testkit.SecondRelease;
import dev.blindfold.testkit.TestBudget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each release stored still gives the answers that it gave. */
class StoredModelsIT {
  @ParameterizedTest
  @CsvSource({
    "pad,1,1e-4",
    "table,1,1e-4",
    "csps,1000,0.04",
    "split,1000,0.04",
    "hdc,1000,0.04",
    "table-hdc,4000,0.04"
  })
  void aModel(String name, int queries, float tolerance) throws IOException {
    // The standard error of a mean grows with the square root of the reduction.
    int reduction = TestBudget.IS_SLOW || queries == 1 ? 1 : 4;
    List<? extends Input> inputs = name.startsWith("table") ? Fixtures.rows() : Fixtures.images();
    try (Classifier classifier = Classifier.builder(Fixtures.of(name)).open()) {
      for (int i = 0; i < inputs.size(); i++) {
        assertThat(
                averageProbabilities(classifier, inputs.get(i), Math.ceilDiv(queries, reduction)))
            .containsExactly(
                Fixtures.answers(name)[i], within(tolerance * (float) Math.sqrt(reduction)));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "mpc-residual,,0.002",
    "mpc-smooth,,0.005",
    "mpc-mlp,readings.csv,0.003",
    "mpc-forest,readings.csv,1e-6",
    "table,patients.csv,1e-4",
    "table-mpc,patients.csv,0.001"
  })
  void secondReleaseModel_givesReleasedAnswers(String name, String table, float tolerance) {
    try (Classifier classifier = Classifier.builder(SecondRelease.resolve(name)).open()) {
      List<? extends Input> inputs =
          table == null
              ? Fixtures.images()
              : classifier.rows(SecondRelease.resolve("inputs/" + table));
      float[][] expected = SecondRelease.readAnswers(name);
      assertThat(inputs).hasSameSizeAs(expected);
      for (int i = 0; i < expected.length; i++) {
        assertThat(averageProbabilities(classifier, inputs.get(i), 4))
            .containsExactly(expected[i], within(tolerance));
      }
    }
  }

  /** Fresh secrets and mpc's stochastic rounding make the answers vary. */
  private static float[] averageProbabilities(Classifier classifier, Input input, int queryCount) {
    float[] mean = new float[classifier.classes().size()];
    for (Prediction answer : classifier.classify(Collections.nCopies(queryCount, input))) {
      float[] probabilities = answer.probabilities();
      IntStream.range(0, mean.length).forEach(c -> mean[c] += probabilities[c] / queryCount);
    }
    return mean;
  }

  @Test
  void aStockAndAHandOver(@TempDir Path folder) throws IOException {
    Path model = Fixtures.of("pad");
    Path state = Fixtures.copy(Fixtures.of("state"), folder.resolve("state"));
    Files.setPosixFilePermissions(
        state.resolve("pads"), PosixFilePermissions.fromString("rwx------"));
    PadStock.open(model, state, Progress.SILENT)
        .importFrom(
            Fixtures.of("handover.pads"),
            "bf1f05c554a5e0489674fa649a501c1a309eb375fa4e43ecc1e09a5106c9526265b2ee4b89a");

    try (Graphs server = ServerFolder.open(model).load();
        Classifier classifier =
            Classifier.builder(model)
                .backend(server)
                .stateFolder(state)
                .pads(PadUse.STOCK_ONLY)
                .open()) {
      for (int i = 0; i < 3; i++) {
        assertThat(classifier.classify(Fixtures.images().get(i)).probabilities())
            .containsExactly(Fixtures.answers("pad")[i], within(1e-4f));
      }
    }
  }
}
