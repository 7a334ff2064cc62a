package dev.blindfold.audit.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.blindfold.audit.Audits;
import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.audit.result.Gate;
import dev.blindfold.core.Json;
import dev.blindfold.core.Scheme;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ReportIT {
  /**
   * Opens the report in a frame of a phone's width, and writes down what the browser made of it.
   */
  private static final String HARNESS =
      """
      <!DOCTYPE html><pre></pre><iframe src="/index.html" style="width:375px;height:700px;border:0" onload="
        const page = this.contentDocument;
        document.querySelector('pre').textContent = encodeURIComponent(JSON.stringify({
          title: page.title, text: page.body.innerText, scripts: page.scripts.length,
          fetched: this.contentWindow.performance.getEntriesByType('resource').length,
          images: page.images.length, drawn: [...page.images].filter(image => image.naturalWidth).length,
          width: page.documentElement.scrollWidth}))"></iframe>
      """;

  @TempDir Path folder;

  private static final List<AuditResult> RESULTS =
      List.of(Audits.runBriefDefault(Scheme.CSPS), Audits.of(Scheme.PAD));

  private final Report report = new Report(RESULTS, new Gate(0.5, null));

  @Test
  void theJsonNamesWhatWasAudited() {
    JsonNode csps = report.json().get(0);
    assertThat(csps.propertyNames())
        .contains(
            "checksum",
            "data",
            "data_sha256",
            "label_accuracy",
            "label_baseline",
            "psnr_db",
            "psnr_baseline_db",
            "not_run",
            "controls");
    assertThat(csps.get("attacks")).allMatch(attack -> !attack.get("budget").asString().isEmpty());
    assertThat(
            csps.get("attacks")
                .valueStream()
                .map(
                    attack -> attack.get("id").asString() + " " + attack.get("variant").asString()))
        .doesNotHaveDuplicates()
        .contains("linear-decoder ", "fourier-magnitudes phase-retrieval");
    assertThat(csps.at("/gate/passed").asBoolean()).isFalse();
    assertThat(report.json().get(1).at("/gate/passed").asBoolean()).isTrue();
    assertThat(report.passes()).isFalse();
  }

  @Test
  void aReportReplacesAnEarlierOneAndNothingElse() throws IOException {
    report.write(folder.resolve("report"));
    report.write(folder.resolve("report"));
    assertThat(Files.readString(folder.resolve("report/index.html")))
        .contains("&lt;script&gt;", "Side by side", "proves nothing")
        .doesNotContain("<script", "<b>bars", "http:", "https:");
    assertThatThrownBy(() -> report.write(folder)).hasMessageContaining("already exists");
  }

  @ParameterizedTest
  @ValueSource(strings = {"audit.json", "index.html"})
  void aFileThatCannotBeWrittenLeavesTheEarlierReportWhole(String blocked) throws IOException {
    Files.writeString(folder.resolve("audit.json"), "old");
    Files.writeString(folder.resolve("index.html"), "old");
    Files.createDirectories(folder.resolve(blocked + ".partial/in-the-way"));

    assertThatThrownBy(() -> report.write(folder)).hasMessageContaining("cannot write");
    assertThat(folder.resolve("audit.json")).hasContent("old");
    assertThat(folder.resolve("index.html")).hasContent("old");
  }

  @Test
  @Tag("browser")
  void chromiumShowsClassNamesAsTextAndFetchesNothing() throws Exception {
    new Report(List.of(Audits.of(Scheme.CSPS), Audits.of(Scheme.PAD)), new Gate(0.5, null))
        .write(folder.resolve("report"));
    List<String> requests = new CopyOnWriteArrayList<>();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            requests.add(exchange.getRequestURI().getPath());
            exchange.getResponseHeaders().add("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, 0);
            exchange
                .getResponseBody()
                .write(
                    exchange.getRequestURI().getPath().equals("/index.html")
                        ? Files.readAllBytes(folder.resolve("report/index.html"))
                        : HARNESS.getBytes(UTF_8));
          }
        });
    server.start();
    try {
      JsonNode seen = browse("http://127.0.0.1:" + server.getAddress().getPort() + "/");
      assertThat(seen.get("text").asString())
          .contains(Audits.CLASSES)
          .startsWith("What the server can learn");
      assertThat(seen.get("title").asString()).isEqualTo("Blindfold audit");
      assertThat(seen.get("scripts").asInt() + seen.get("fetched").asInt()).isZero();
      assertThat(seen.get("drawn").asInt()).isPositive().isEqualTo(seen.get("images").asInt());
      assertThat(seen.get("width").asInt()).isLessThanOrEqualTo(375);
      assertThat(requests).isSubsetOf("/", "/index.html", "/favicon.ico");
    } finally {
      server.stop(0);
    }
  }

  private JsonNode browse(String url) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("chromium", "chromium"),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--user-data-dir=" + folder.resolve("profile"),
                "--dump-dom",
                url));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox");
    }
    Process browser =
        new ProcessBuilder(command)
            .redirectOutput(folder.resolve("dom").toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      assertThat(browser.waitFor(60, TimeUnit.SECONDS)).isTrue();
    } finally {
      browser.destroyForcibly();
    }
    String dom = Files.readString(folder.resolve("dom"));
    return Json.MAPPER.readTree(
        URLDecoder.decode(dom.substring(dom.indexOf("<pre>") + 5, dom.indexOf("</pre>")), UTF_8));
  }
}
