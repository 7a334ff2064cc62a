package dev.blindfold.client.internal.stock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.blindfold.client.Classifier;
import dev.blindfold.client.PadStockException;
import dev.blindfold.client.PadUse;
import dev.blindfold.client.Prediction;
import dev.blindfold.core.Graphs;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.ServerFolder;
import dev.blindfold.testkit.Fixtures;
import dev.blindfold.testkit.SecondRelease;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A format 2 block of five pads, as commit 3bf21e1 wrote it. */
class StoredBlockTest {
  private static final Path MODEL = SecondRelease.resolve("table");

  private Path state;

  @BeforeEach
  void copyState(@TempDir Path directory) throws IOException {
    state = Fixtures.copy(SecondRelease.resolve("state"), directory.resolve("state"));
    Files.setPosixFilePermissions(
        state.resolve("pads"), PosixFilePermissions.fromString("rwx------"));
  }

  private List<Prediction> classifyFromStock() {
    try (Graphs server = ServerFolder.open(MODEL).load();
        Classifier classifier =
            Classifier.builder(MODEL)
                .backend(server)
                .stateFolder(state)
                .pads(PadUse.STOCK_ONLY)
                .notices(_ -> {})
                .open()) {
      return classifier.classify(classifier.rows(SecondRelease.resolve("inputs/patients.csv")));
    }
  }

  /** An origin covers inodes and birth times, so no fixture can hold a valid one. */
  @Test
  void block_withValidOrigin_givesReleasedAnswers() throws IOException {
    Path blocks = state.resolve("pads").resolve(ClientFolder.open(MODEL).checksum());
    String blockId = StateFolder.names(blocks).iterator().next();
    new Origin(new StateFolder(state, _ -> {}), blocks.resolve(blockId), blockId).mark();

    List<Prediction> predictions = classifyFromStock();

    float[][] expected = SecondRelease.readAnswers("table");
    assertThat(predictions).hasSameSizeAs(expected);
    for (int row = 0; row < expected.length; row++) {
      assertThat(predictions.get(row).probabilities())
          .containsExactly(expected[row], within(1e-4f));
    }
  }

  @Test
  void block_withoutOrigin_isNeverSpent() {
    assertThatThrownBy(this::classifyFromStock).isInstanceOf(PadStockException.class);
  }
}
