package dev.blindfold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.client.Classifier;
import dev.blindfold.client.Prediction;
import dev.blindfold.core.Json;
import dev.blindfold.core.model.Manifests;
import dev.blindfold.core.table.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A table with words, and with gaps only once the model is trained. */
class WordsIT {
  private static final List<String> KINDS = List.of("finch", "gull", "swan");

  @TempDir static Path folder;
  private static Path table;
  private static Path model;

  @BeforeAll
  static void train() throws IOException {
    Random random = new Random(3);
    Stream<String> rows =
        IntStream.range(0, 150)
            .mapToObj(i ->
                String.format(
                    Locale.ROOT,
                    "%s,%s,%.1f,%.0f,%s,seen by warden%d",
                    KINDS.get(i % 3),
                    i == 7 ? "Rockall" : List.of("Wood", "Sea", "Lake").get(i % 3),
                    10 + 20 * (i % 3) + 2 * random.nextGaussian(),
                    List.of(500, 9000, 4000).get(i % 3) + 100 * random.nextGaussian(),
                    random.nextBoolean(),
                    i));
    table =
        Files.write(
            folder.resolve("birds.csv"),
            Stream.concat(Stream.of("kind,place,bill,mass,ringed,note"), rows).toList());
    model = folder.resolve("model");
    Run training =
        Run.of("train", "--data", table, "--label", "kind", "--out", model, "--offload", "all");
    assertThat(training.err()).contains("Columns of words: place", "Left out column note");
  }

  @Test
  void theDeviceGetsNoWordOfOneRow() throws IOException {
    assertThat(Files.readString(model.resolve("client").resolve(Manifests.FILE)))
        .contains("lake")
        .doesNotContainIgnoringCase("rockall", "warden");
  }

  @Test
  void gapsAndNewWordsAreAnsweredFromTheOtherCellsWithANotice() throws IOException {
    Path rows =
        Files.writeString(
            folder.resolve("new.csv"),
            "place,bill,mass,ringed\nMoor,10,500,TRUE\n,30,NA,\nLAKE,,,0\n");
    Run run = Run.of("predict", model, rows, "--json", "--top", 2);
    assertThat(run.json()).map(answer -> answer.get("label").asString()).isEqualTo(KINDS);
    assertThat(run.json().at("/1/top"))
        .hasSize(2)
        .first()
        .isEqualTo(
            Json.MAPPER
                .createObjectNode()
                .put("label", "gull")
                .set("confidence", run.json().at("/1/confidence")));
    assertThat(run.err()).contains("mass (2)", "place (1)", "row 2, with \"Moor\"");
    try (Classifier classifier = Classifier.builder(model).open()) {
      List<Row> read = classifier.rows(rows);
      assertThat(classifier.classify(read)).map(Prediction::label).isEqualTo(KINDS);
      assertThat(classifier.unknown(read.getLast())).containsExactly("bill", "mass");
    }
  }

  @Test
  void topGivesNoMoreClassesThanThereAre() {
    List<String> lines =
        Run.of("predict", model, table, "--csv", "--top", 9).out().lines().toList();
    assertThat(lines.getFirst())
        .isEqualTo("input,label,confidence,label_2,confidence_2,label_3,confidence_3");
    String[] cells = lines.get(1).split(",", -1);
    assertThat(Stream.of(cells[6], cells[4], cells[2]).map(Double::valueOf)).isSorted();
    assertThat(List.of(cells[1], cells[3], cells[5])).startsWith("finch").containsAll(KINDS);
    Run.of("predict", model, table, "--top", 0).assertFails(2, "--top");
  }

  @Test
  void evalShowsWhereEachClassGoes() throws IOException {
    Path test =
        Files.writeString(
            folder.resolve("test.csv"),
            """
            kind,place,bill,mass,ringed
            finch,Wood,10,500,true
            finch,Lake,50,4000,true
            swan,Lake,51,4000,false
            """);
    JsonNode confusion = Run.of("eval", model, "--data", test, "--json").json().get("confusion");
    assertThat(confusion.get("matrix")).hasToString("[[1,0,1],[0,0,0],[0,0,1]]");
    assertThat(confusion.get("recall")).hasToString("[0.5,null,1.0]");
    assertThat(Run.of("eval", model, "--data", test).out())
        .containsPattern("finch +2 +50.00% +1 +0 +1");
  }
}
