package dev.blindfold.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.blindfold.cli.reproduce.ResultsPage;
import dev.blindfold.core.Json;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.Scheme;
import dev.blindfold.testkit.Fixtures;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ReproduceCommandIT {
  @TempDir Path folder;

  /** Sixty images for each of SVHN's two files, whose brightness gives their label away. */
  private Path svhn() throws IOException {
    Path svhn = Files.createDirectories(folder.resolve("data/SVHN"));
    Random random = new Random(42);
    for (String part : List.of("train", "test")) {
      byte[] labels = new byte[60];
      byte[] pixels = new byte[8 * 8 * 3 * 60];
      for (int i = 0; i < pixels.length; i++) {
        labels[i / 192] = (byte) (i / 192 % 2 == 0 ? 10 : 1);
        pixels[i] = (byte) (20 * labels[i / 192] + random.nextInt(40));
      }
      ByteBuffer file =
          ByteBuffer.allocate(128 + 128 + pixels.length + 64)
              .order(ByteOrder.LITTLE_ENDIAN)
              .put(124, new byte[] {0, 1, 'I', 'M'})
              .position(128);
      matrix(file, 'X', pixels, 8, 8, 3, 60);
      matrix(file, 'y', labels, 60, 1, 1, 1);
      Files.write(svhn.resolve(part + "_32x32.mat"), file.array());
    }
    return svhn.getParent();
  }

  private static void matrix(ByteBuffer file, char name, byte[] values, int... shape) {
    int padded = (values.length + 7) & -8;
    IntStream.of(
            14,
            56 + padded,
            6,
            8,
            9,
            0,
            5,
            16,
            shape[0],
            shape[1],
            shape[2],
            shape[3],
            0x10001,
            name,
            2,
            values.length)
        .forEach(file::putInt);
    file.put(Arrays.copyOf(values, padded));
  }

  private static JsonNode reproduce(Path out, Path dataDirectory, Object... arguments) {
    return Run.of(
            Stream.concat(
                    Stream.of("reproduce", "--out", out, "--data-dir", dataDirectory, "--json"),
                    Arrays.stream(arguments))
                .toArray())
        .json();
  }

  private static JsonNode readPlan(Path out, String trial) {
    return Json.read(out.resolve("records/" + trial + ".trained.json"), JsonNode.class)
        .required("plan");
  }

  @Test
  void reproduce_trainsOnMatFilesAndThenReadsRecords() throws IOException {
    Path out = folder.resolve("out");
    Path data = svhn();
    JsonNode tables = reproduce(out, data, "table1", "csps-figure-4");
    assertThat(tables.at("/0/rows/1/0").asString()).isEqualTo("svhn");
    assertThat(tables.at("/0/rows/1/2").asDouble()).as("Base").isGreaterThan(0.8);
    assertThat(tables.at("/0/rows/1/3").asDouble()).as("the paper's Base").isEqualTo(0.9376);
    assertThat(tables.at("/0/rows/1/8").asDouble()).as("the predictor alone").isGreaterThan(0.8);
    assertThat(tables.at("/0/rows/1/9").asDouble()).as("a fixed gain").isBetween(0.3, 1.0);
    assertThat(tables.at("/0/rows/1/10").asDouble()).as("read from replies").isBetween(0.2, 1.0);
    assertThat(tables.at("/1/rows/1/6").asDouble()).as("ten votes").isBetween(0.3, 1.0);
    assertThat(tables.at("/0/rows/0/2").isNull()).as("MNIST is not there").isTrue();

    SafeFiles.deleteTree(out.resolve("models"));
    assertThat(reproduce(out, data, "csps-table-1")).isEqualTo(tables.get(0));
    assertThat(out.resolve("models")).doesNotExist();
    assertThat(out.resolve(ResultsPage.FILE))
        .content()
        .contains("Not measured for csps: ", "; mnist;", "(93.76%)", "(csps-figure-4.svg)")
        .doesNotContain("| mnist |");
    assertThat(out.resolve("csps-figure-4.svg")).content().contains(">svhn<", "<polyline");
  }

  /** The plan depends on the machine's speed, and this holds for any plan. */
  @Test
  void reproduce_withTimeBudget_givesBaseThePlanOfCsps() throws IOException {
    Path out = folder.resolve("out");
    reproduce(out, svhn(), "table1", "--minutes", 0.01);
    assertThat(readPlan(out, "svhn-csps-base_true")).isEqualTo(readPlan(out, "svhn-csps"));
  }

  @Test
  void reproduce_rebuildsPublishedResultsFromTheirRecords() throws IOException {
    Path published = Path.of("../docs/results");
    Path out = Files.createDirectory(folder.resolve("out"));
    Fixtures.copy(published.resolve("records"), out.resolve("records"));

    reproduce(out, Files.createDirectory(folder.resolve("none")), "all");

    assertThat(out.toFile().list())
        .containsAll(
            Stream.of(published.toFile().list()).filter(name -> name.contains(".")).toList());
    for (File file : out.toFile().listFiles(File::isFile)) {
      assertThat(file.toPath()).hasSameTextualContentAs(published.resolve(file.getName()));
    }
  }

  @Test
  void refusals() throws IOException {
    Run.of("reproduce", "table-9", "--out", folder).assertFails(2, "csps-table-8", "hdc-figure-6");
    Run.of("reproduce", "table-1", "--out", folder, "--effort", "brief")
        .assertFails(2, "quick or full");
    Files.writeString(folder.resolve("README.md"), "mine");
    Run.of("reproduce", "figure2", "--out", folder).assertFails(2, "already exists");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "backbone=resnet50 binding=ivtb",
        "backbone=rezero50 binding=vtb",
        "binding=hilbert projection=false"
      })
  @Tag("slow")
  void anAblationAnswersOnTheDeviceAsItDidInTraining(String settings) {
    Path model = folder.resolve("model");
    Stream<Object> train =
        Stream.of(
            "train",
            "--data",
            Models.DATA,
            "--out",
            model,
            "--scheme",
            "csps",
            "--epochs",
            3,
            "--size",
            8,
            "--json");
    String all =
        "width=4 predictor_width=16 reversal=0 augmentation=none batch=64 learning_rate=0.01 "
            + settings;
    double validated =
        Run.of(
                Stream.concat(
                        train,
                        Pattern.compile(" ").splitAsStream(all).map(setting -> "--set=" + setting))
                    .toArray())
            .json()
            .at("/provenance/results/accuracy")
            .asDouble();
    assertThat(validated).as("chance is 0.1").isGreaterThan(0.18);
    assertThat(
            Run.of("eval", model, "--data", Models.DATA, "--json")
                .json()
                .get("accuracy")
                .asDouble())
        .isCloseTo(validated, within(0.08));
  }

  @Test
  void cudaIsRefusedWithoutItsBuild() {
    Run.of("train", "--data", Models.DATA, "--out", folder.resolve("model"), "--device", "cuda")
        .assertFails(1, "mvn -Pcuda", "CUDA 13");
    Run.of("serve", Models.of(Scheme.CSPS), "--port", 0, "--device", "cuda")
        .assertFails(1, "mvn -Pcuda", "CUDA 12");
  }
}
