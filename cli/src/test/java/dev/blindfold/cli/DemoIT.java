package dev.blindfold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.core.Scheme;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code .ci/run} runs the demo from the launcher on every change. */
@Tag("slow")
class DemoIT {
  @TempDir Path directory;

  @Test
  void demo_servesAndAuditsBundledModels() {
    Run run = Run.of("demo", "--out", directory);
    assertReportsEveryScheme(run);
    assertThat(run.err()).doesNotContain("Training");
  }

  @Test
  void demoWithTrain_trainsServesAndAuditsEveryScheme() {
    Run run = Run.of("demo", "--train", "--out", directory, "--limit", 60, "--epochs", 1);
    assertReportsEveryScheme(run);
    assertThat(run.err()).contains("Training hdc");
  }

  private void assertReportsEveryScheme(Run run) {
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.err()).contains("server process").doesNotContain("on the spot", "could not run");
    for (Scheme scheme : Scheme.values()) {
      assertThat(run.out())
          .containsPattern(
              scheme + " +\\d+\\.\\d+% .* dB\\) +" + (scheme.leaks() ? "yes" : "none found"));
    }
    assertThat(directory.resolve("report/index.html")).content().contains("Side by side");
  }
}
