package dev.blindfold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.core.Scheme;
import dev.blindfold.testkit.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class SweepCommandIT {
  @TempDir Path folder;

  private Run sweep(String vary, int epochs) {
    return sweep(vary, epochs, "linear-decoder", Fixtures.of("pad"));
  }

  private Run sweep(String vary, int epochs, String only, Path reference) {
    return Run.of(
        "sweep",
        "--data",
        Models.DATA,
        "--out",
        folder,
        "--scheme",
        "split",
        "--vary",
        vary,
        "--set",
        "noise=fixed",
        "--set",
        "width=4",
        "--limit",
        200,
        "--epochs",
        epochs,
        "--effort",
        "brief",
        "--only",
        only,
        "--reference",
        reference,
        "--json");
  }

  @Test
  void aSweepGoesOnWhereItStoppedAndNeverMixesSettings() throws IOException {
    sweep("sigma=0,much", 1).assertFails(2, "sigma cannot be much");
    sweep("sigma=0", 1, "linear-decodre", Models.of(Scheme.PAD)).assertFails(2, "linear-decodre");
    sweep("sigma=0", 1, "linear-decoder", Fixtures.TINY).assertFails(2, "other classes");
    sweep("sigma=0", 1, "linear-decoder", folder.resolve("absent")).assertFails(2, "absent");
    assertThat(folder).isEmptyDirectory();
    JsonNode first = sweep("sigma=0", 1).json();
    Run second = sweep("sigma=50", 1);
    assertThat(second.err()).contains("sigma=50").doesNotContain("sigma=0");
    assertThat(second.json().get(0)).isEqualTo(first.get(0));
    assertThat(second.json().get(1).get("psnr_db").asDouble())
        .isLessThan(first.get(0).get("psnr_db").asDouble() - 3);
    assertThat(Files.readString(folder.resolve("index.html")))
        .contains("<svg", "sigma-0/report/index.html", "sigma-50/report/index.html");
    Run again = sweep("sigma=0,50", 1);
    assertThat(again.err()).doesNotContain("Sweeping");
    assertThat(again.json()).isEqualTo(second.json());
    sweep("sigma=0", 2).assertFails(2, "other data or settings");
  }
}
