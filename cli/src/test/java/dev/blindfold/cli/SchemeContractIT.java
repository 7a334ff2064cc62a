package dev.blindfold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.client.Classifier;
import dev.blindfold.client.Statistics;
import dev.blindfold.core.Scheme;
import dev.blindfold.core.image.Image;
import dev.blindfold.testkit.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** What every scheme must do, through the command and the API. */
class SchemeContractIT {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(Scheme.class)
  void eachHalf_worksAlone(Scheme scheme) throws IOException {
    try (Servers servers = new Servers(copyHalf(scheme, "server"))) {
      assertEvaluatesAndPredicts(scheme, servers.access);
    }
  }

  @ParameterizedTest
  @EnumSource(Scheme.class)
  @Tag("slow")
  void eachHalf_worksAloneAcrossProcesses(Scheme scheme) throws IOException {
    Path host = copyHalf(scheme, "server");
    try (Deployment servers = new Deployment(List.of(host), folder)) {
      assertEvaluatesAndPredicts(scheme, servers.access(host));
    }
  }

  private Path copyHalf(Scheme scheme, String half) throws IOException {
    return Fixtures.copy(Models.of(scheme).resolve(half), folder.resolve("copy-of-" + half));
  }

  private void assertEvaluatesAndPredicts(Scheme scheme, Deployment.Access access)
      throws IOException {
    Path device = copyHalf(scheme, "client");
    JsonNode result =
        Servers.run(
                access,
                "eval",
                device,
                "--data",
                Models.DATA,
                "--accept-leak",
                "--limit",
                40,
                "--json")
            .json();
    assertThat(result.propertyNames())
        .contains(
            "scheme",
            "count",
            "accuracy",
            "top5",
            "client_cpu_ms",
            "latency_ms",
            "bytes_up",
            "bytes_down",
            "rounds");
    assertThat(result.get("scheme").asString()).isEqualTo(scheme.toString());
    assertThat(result.get("count").asInt()).isEqualTo(40);
    assertThat(result.get("accuracy").asDouble()).isBetween(0.55, result.get("top5").asDouble());
    assertThat(result.get("bytes_up").asDouble()).isGreaterThan(2 * 784);

    JsonNode answer =
        Servers.run(access, "predict", device, Models.IMAGE, "--accept-leak", "--json")
            .json()
            .get(0);
    assertThat(answer.get("input").asString()).isEqualTo(Models.IMAGE.toString());
    assertThat(answer.get("label").asString()).isEqualTo("Trouser");
    assertThat(answer.get("confidence").asDouble()).isBetween(0.1, 1.0);
  }

  @ParameterizedTest
  @EnumSource(Scheme.class)
  void theEmbeddedServerNeedsNoFlagAndARealOneDoesIfTheSchemeLeaks(Scheme scheme) {
    assertThat(Run.of("predict", Models.of(scheme), Models.IMAGE).out()).contains("Trouser");
    assertThat(Run.of("eval", Models.of(scheme), "--data", Models.DATA, "--limit", 5).out())
        .contains("Accuracy");
    try (Servers servers = new Servers(Models.of(scheme))) {
      Run run = Servers.run(servers.access, "predict", Models.of(scheme), Models.IMAGE);
      if (scheme.leaks()) {
        run.assertFails(2, "--accept-leak", scheme.promise());
      } else {
        assertThat(run.out()).contains("Trouser");
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Scheme.class)
  void theServersHalfNamesNoClass(Scheme scheme) throws IOException {
    try (Stream<Path> files = Files.walk(Models.of(scheme).resolve("server"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(new String(Files.readAllBytes(file), UTF_8))
            .doesNotContain("Trouser", "fashion");
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Scheme.class)
  void oneClassifierServesManyThreads(Scheme scheme) {
    try (Servers servers = new Servers(Models.of(scheme));
        Classifier classifier =
            servers.access.set(Classifier.builder(Models.of(scheme))).acceptLeak().open()) {
      List<CompletableFuture<String>> answers =
          Stream.generate(() ->
                  CompletableFuture.supplyAsync(
                      () -> classifier.classify(Models.IMAGE).label(),
                      task -> new Thread(task).start()))
              .limit(24)
              .toList();
      // Fresh secrets make the leaking schemes' answers vary a little.
      assertThat(answers.stream().map(CompletableFuture::join).filter("Trouser"::equals))
          .hasSizeGreaterThanOrEqualTo(scheme.leaks() ? 20 : 24);
      assertThat(classifier.statistics().inputs()).isEqualTo(24);
    }
  }

  @ParameterizedTest
  @EnumSource(Scheme.class)
  void inspectAddsUpToWhatIsSent(Scheme scheme) {
    JsonNode summary = Run.of("inspect", Models.of(scheme), "--json").json();
    try (Classifier classifier = Classifier.builder(Models.of(scheme)).open()) {
      Statistics before = classifier.statistics();
      classifier.classify(Collections.nCopies(3, Image.read(Models.IMAGE)));
      assertThat(classifier.statistics().since(before))
          .isEqualTo(
              new Statistics(
                  3,
                  summary.get("rounds").asLong(),
                  3 * summary.get("bytes_up").asLong(),
                  3 * summary.get("bytes_down").asLong(),
                  0));
    }
    assertThat(Run.of("inspect", Models.of(scheme)).out())
        .contains("mobile", "Offloading", "Recommendation: ", scheme.promise());
  }
}
