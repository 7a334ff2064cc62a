package dev.blindfold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.compile.onnx.GraphBuilder;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Json;
import dev.blindfold.core.Scheme;
import dev.blindfold.core.model.ClientFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class AuditCommandIT {
  @Test
  void audit_withFailedGate_exitsWithThreeAndWritesReport(@TempDir Path directory)
      throws IOException {
    Path report = directory.resolve("report");
    Run run =
        Run.of(
            "audit",
            writeEncoder(directory),
            "--data",
            writeTable(directory),
            "--out",
            report,
            "--limit",
            12,
            "--max-label-advantage",
            0.01,
            "--json");
    assertThat(run.status()).as(run.err()).isEqualTo(3);
    assertThat(Json.read(report.resolve("audit.json"), JsonNode.class).get("effort").asString())
        .isEqualTo("full");
    assertThat(report.resolve("index.html")).isNotEmptyFile();
  }

  @Test
  void audit_namesModelAndScoredExamples(@TempDir Path directory) {
    JsonNode result =
        Run.of(
                "audit",
                Models.of(Scheme.PAD),
                "--data",
                Models.DATA,
                "--out",
                directory,
                "--limit",
                20,
                "--effort",
                "brief",
                "--json")
            .json();
    assertThat(result.at("/scored/count").asInt()).isEqualTo(20);
    assertThat(result.at("/scored/left_out/not_sampled").asInt()).isPositive();
    assertThat(result.get("checksum").asString())
        .isEqualTo(ClientFolder.open(Models.of(Scheme.PAD)).checksum());
  }

  @Test
  @Tag("slow")
  void audit_withGate_runsEveryAttack(@TempDir Path folder) {
    Run run =
        Run.of(
            "audit",
            Models.of(Scheme.PAD),
            "--data",
            Models.DATA,
            "--out",
            folder,
            "--limit",
            20,
            "--max-label-advantage",
            0.01,
            "--json");
    assertThat(run.status()).as(run.err()).isEqualTo(3);
    JsonNode result = Json.read(run.out().getBytes(UTF_8), JsonNode.class, "standard output");
    assertThat(result.get("not_run")).isEmpty();
  }

  private static Path writeEncoder(Path directory) throws IOException {
    GraphBuilder graph = new GraphBuilder();
    String sent = graph.node("Neg", graph.input("x", DataType.FP32, 2));
    return Files.write(
        directory.resolve("e.onnx"), graph.build(sent, DataType.FP32, 2).toByteArray());
  }

  private static Path writeTable(Path directory) throws IOException {
    Random random = new Random(1);
    return Files.writeString(
        directory.resolve("t.csv"),
        IntStream.range(0, 240)
            .mapToObj(i ->
                random.nextInt(18, 80)
                    + ","
                    + (i % 2 * 50_000 + random.nextInt(40_000))
                    + ","
                    + (i % 2 == 0 ? "no" : "yes"))
            .collect(Collectors.joining("\n", "age,income,label\n", "\n")));
  }

  @Test
  void anEncoderOfRecordsGivesAwayAColumnThatItIsNotFor(@TempDir Path folder) throws IOException {
    Path encoder = writeEncoder(folder);
    Path table = writeTable(folder);
    JsonNode result =
        Run.of(
                "audit",
                encoder,
                "--data",
                table,
                "--sensitive",
                "age",
                "--only",
                "classifier-received",
                "--only",
                "linear-decoder",
                "--out",
                folder.resolve("report"),
                "--json")
            .json();

    assertThat(result.get("kind").asString()).isEqualTo("encoder");
    assertThat(result.get("label_accuracy").asDouble()).isGreaterThan(0.9);
    assertThat(result.at("/sensitive/accuracy").asDouble()).isGreaterThan(0.85);
    assertThat(result.get("psnr_db").asDouble())
        .isGreaterThan(result.get("psnr_baseline_db").asDouble() + 10);
    Run.of("audit", encoder, "--out", folder.resolve("report")).assertFails(2, "--data");
  }

  @Test
  void aModelThatSendsNothingGetsNoVerdict(@TempDir Path folder) {
    Path model = folder.resolve("model");
    Run.of(
            "train",
            "--data",
            Models.DATA,
            "--out",
            model,
            "--limit",
            100,
            "--epochs",
            1,
            "--size",
            8,
            "--set",
            "architecture=small",
            "--set",
            "width=4",
            "--json")
        .json();

    Run run =
        Run.of(
            "audit",
            model,
            "--data",
            Models.DATA,
            "--out",
            folder.resolve("report"),
            "--limit",
            20,
            "--json");

    assertThat(run.status()).as(run.err()).isEqualTo(4);
    JsonNode result = Json.read(folder.resolve("report/audit.json"), JsonNode.class);
    assertThat(result.get("verdict").asString()).contains("no attack ran");
    assertThat(Stream.of("leaks", "label_accuracy", "psnr_db").map(result::get))
        .allMatch(JsonNode::isNull);
  }
}
