package dev.blindfold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.core.Scheme;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.testkit.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class TableIT {
  @TempDir static Path folder;
  private static Path table;
  private static Path model;

  @BeforeAll
  static void train() throws IOException {
    Random random = new Random(22);
    Stream<String> rows =
        IntStream.range(0, 600)
            .mapToObj(i ->
                String.format(
                    Locale.ROOT,
                    "p%d,%.3f,%s,%.1f",
                    i,
                    random.nextGaussian() + (i % 4 == 0 ? 5 : 0),
                    i % 4 == 0 ? "ill" : "well",
                    1e6 * random.nextDouble()));
    table =
        Files.write(
            folder.resolve("patients.csv"),
            Stream.concat(Stream.of("id,marker,state,income"), rows).toList());
    model = folder.resolve("model");
    assertThat(
            Run.of("train", "--data", table, "--out", model, "--ignore", "id", "--offload", "all")
                .status())
        .isZero();
  }

  @Test
  void evalScoresOnlyTheHeldOutRowsAndAllowsForUnevenClasses() {
    JsonNode result = Run.of("eval", model, "--data", table, "--json").json();
    assertThat(result.get("count").asInt()).isEqualTo(120);
    assertThat(result.get("balanced_accuracy").asDouble()).isGreaterThan(0.9);
    assertThat(result.get("auc").asDouble()).isGreaterThan(0.95);
    assertThat(Run.of("eval", model, "--data", table).out()).contains("Balanced accuracy", "AUC");
  }

  @Test
  void aDeviceGetsNoFingerprintOfARowAndStillScoresTheHeldOutOnes() throws IOException {
    Path device = Files.createDirectory(folder.resolve("halves"));
    Fixtures.copy(model.resolve("client"), device.resolve("client"));
    Fixtures.copy(model.resolve("server"), device.resolve("server"));
    Path grown =
        Files.writeString(folder.resolve("grown.csv"), Files.readString(table) + "p600,5,ill,7\n");

    assertThat(ClientFolder.open(device).manifest().provenance().heldOut()).isEmpty();
    assertThat(Run.of("eval", device, "--data", table).out()).contains("Scored 120 of the 600");
    assertThat(Run.of("eval", model, "--data", grown).out()).contains("Scored 120 of the 601");
    assertThat(Run.of("eval", device, "--data", grown).out()).contains("whole model folder");
  }

  @Test
  void predictMatchesColumnsByName() throws IOException {
    Path rows =
        Files.writeString(
            folder.resolve("new.csv"),
            "New patients\r\nincome;marker\r\n20;5,5\r\n\r\n30;-0,1\r\n");
    JsonNode answers = Run.of("predict", model, rows, "--json").json();
    assertThat(answers.findValuesAsString("label")).containsExactly("ill", "well");
    assertThat(answers.findValuesAsString("input")).containsExactly(rows + ":3", rows + ":5");
  }

  @Test
  void theAuditTakesTables() {
    JsonNode result =
        Run.of("audit", model, "--data", table, "--out", folder.resolve("report"), "--json").json();

    assertThat(result.get("not_run")).isEmpty();
    assertThat(result.get("verdict").asString()).startsWith("No leak found");
  }

  @Test
  void hdcTakesTablesAndItsAuditShowsEachColumn() {
    Path hdc = folder.resolve("hdc");
    assertThat(
            Run.of(
                    "train",
                    "--data",
                    table,
                    "--out",
                    hdc,
                    "--ignore",
                    "id",
                    "--scheme",
                    "hdc",
                    "--epochs",
                    3,
                    "--set",
                    "dimensions=500",
                    "--set",
                    "models=2")
                .status())
        .isZero();
    JsonNode result =
        Run.of(
                "audit",
                hdc,
                "--data",
                table,
                "--out",
                folder.resolve("hdc-report"),
                "--only",
                "one key",
                "--json")
            .json();
    assertThat(result.get("psnr_db").asDouble())
        .isGreaterThan(result.get("psnr_baseline_db").asDouble() + 3);
    assertThat(result.at("/tables/3/rows").propertyNames()).containsExactly("income", "marker");
  }

  @Test
  void imagesAndTablesAreNotMixedUp() {
    Run.of("predict", model, Models.IMAGE).assertFails(2, "image.png", "rows of a table");
    Run.of("predict", Models.of(Scheme.PAD), table).assertFails(2, "patients.csv", "not a PNG");
    Run.of(
            "train",
            "--data",
            table,
            "--out",
            folder.resolve("other"),
            "--ignore",
            1,
            "--scheme",
            "csps")
        .assertFails(2, "images");

    Run.of("train", "--data", Models.DATA, "--out", folder.resolve("other"), "--label", 1)
        .assertFails(2, "not a table");
  }
}
