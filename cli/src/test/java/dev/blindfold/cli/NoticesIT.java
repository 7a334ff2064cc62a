package dev.blindfold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.core.image.Image;
import dev.blindfold.testkit.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The commands say what they read, what they scored and what they left out. */
class NoticesIT {
  @TempDir Path folder;

  private int written;

  private Path images(String path, int count) throws IOException {
    Path parent = Files.createDirectories(folder.resolve(path));
    for (int i = 0; i < count; i++) {
      Files.write(
          parent.resolve(i + ".png"),
          new Image(1, 2, 2, new byte[] {(byte) ++written, 0, 0, 0}).png());
    }
    return parent;
  }

  @Test
  void evalScoresAllOfATestFileThatSharesRowsWithTheTrainingFile() throws IOException {
    Path training = Fixtures.of("data/readings.csv");
    List<String> rows = new ArrayList<>(Files.readAllLines(training).subList(0, 21));
    rows.add("40,50,0,0,well");
    Path test = Files.write(folder.resolve("test.csv"), rows);
    JsonNode result = Run.of("eval", Fixtures.of("table"), "--data", test, "--json").json();
    assertThat(result.get("count").asInt()).isEqualTo(21);
    assertThat(result.at("/scored/basis").asString()).isEqualTo("all");
    assertThat(result.at("/scored/overlap").asInt()).isPositive();

    JsonNode scored =
        Run.of("eval", Fixtures.of("table"), "--data", training, "--limit", 30, "--json")
            .json()
            .get("scored");
    assertThat(scored.get("left_out")).hasToString("{\"not_held_out\":160,\"not_sampled\":10}");
    assertThat(Run.of("eval", Fixtures.of("table"), "--data", training).out())
        .contains("Scored 40 of the 200 examples in readings.csv", "Left out: 160");
  }

  @Test
  void importSaysWhatItCompared() throws IOException {
    images("data/train/0", 3);
    images("data/train/1", 3);
    images("data/test/1", 2);
    Files.writeString(folder.resolve("data/notes.txt"), "");
    Path network = Files.write(folder.resolve("net.onnx"), WarmUp.tinyNetwork());
    Path data = folder.resolve("data");
    assertThat(Run.of("import", network, "--out", folder.resolve("a"), "--data", data).out())
        .contains("Scored 2 of the 8", "6 in the training part", "notes.txt");
    JsonNode result =
        Run.of("import", network, "--out", folder.resolve("b"), "--data", data, "--json").json();
    assertThat(result.at("/scored/left_out/training_part").asInt()).isEqualTo(6);
  }

  @Test
  void trainPrintsItsPartsAndClassesAndEvalKnowsWhatItLearnt() throws IOException {
    images("data/seg_train/cat", 4);
    images("data/seg_train/dog", 3);
    images("data/seg_test/dog", 1);
    images("data/seg_pred", 2);
    Run run =
        Run.of(
            "train",
            "--data",
            folder.resolve("data"),
            "--out",
            folder.resolve("model"),
            "--scheme=hdc",
            "--set=dimensions=200",
            "--epochs=1");
    assertThat(run.err())
        .contains(
            "Training part, 7 in all: cat (4), dog (3)",
            "Test part, 1 in all: dog (1)",
            "seg_pred, with 2 image(s)");
    assertThat(run.status()).isZero();

    Files.copy(
        folder.resolve("data/seg_train/cat/3.png"), images("new/cat", 2).resolve("copy.png"));
    assertThat(Run.of("eval", folder.resolve("model"), "--data", folder.resolve("new")).out())
        .contains("Scored 3 of the 3", "Overlap with the training data: 1 of");
  }

  @Test
  void predictNamesTheFilesInAFolderThatItDoesNotClassify() throws IOException {
    Path photos = images("photos", 2);
    Files.writeString(photos.resolve("notes.txt"), "");
    Run stray = Run.of("predict", Fixtures.TINY, photos);
    assertThat(stray.err()).contains("notes.txt");
    assertThat(stray.status()).isZero();

    Files.writeString(photos.resolve("scan.pgm"), "P2 1 1 255 0");
    Run picture = Run.of("predict", Fixtures.TINY, photos);
    assertThat(picture.out()).hasLineCount(2);
    assertThat(picture.err()).contains("scan.pgm; convert");
    assertThat(picture.status()).isEqualTo(2);
  }
}
