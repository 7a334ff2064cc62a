package dev.blindfold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.client.Classifier;
import dev.blindfold.client.Endpoint;
import dev.blindfold.client.PadStock;
import dev.blindfold.client.Prediction;
import dev.blindfold.client.Statistics;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual's samples compile, and its links lead somewhere. */
class DocsTest {
  /** The library's page shows the imports, as a sample of their own. */
  private static final String IMPORT = "import ";

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
      return Stream.concat(
              Stream.of(
                  Path.of("../README.md"),
                  Path.of("../CONTRIBUTING.md"),
                  Path.of("../CHANGELOG.md")),
              docs.filter(path -> path.toString().endsWith(".md")))
          .toList();
    }
  }

  private static List<String> matches(Path page, String pattern) throws IOException {
    return Pattern.compile(pattern)
        .matcher(Files.readString(page))
        .results()
        .map(match -> match.group(1))
        .toList();
  }

  @Test
  void javaSamplesCompile(@TempDir Path folder) throws IOException {
    List<String> samples = new ArrayList<>();
    long fences = 0;
    for (Path page : pages()) {
      fences += matches(page, "(?i)(``` *java)").size();
      samples.addAll(matches(page, "(?s)```java\n(.*?)```"));
    }
    assertThat(samples).hasSize((int) fences).hasSizeGreaterThan(1);
    Path source =
        Files.writeString(
            folder.resolve("Samples.java"),
            samples.stream()
                    .filter(sample -> sample.startsWith(IMPORT))
                    .collect(Collectors.joining())
                + "class Samples { void all() throws Exception {{"
                + samples.stream()
                    .filter(sample -> !sample.startsWith(IMPORT))
                    .collect(Collectors.joining("}{"))
                + "}}}");
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, errors, errors, "-proc:none", source.toString()))
        .as(errors.toString(UTF_8))
        .isZero();
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        Classifier.class,
        Classifier.Builder.class,
        Prediction.class,
        Endpoint.class,
        PadStock.class,
        Statistics.class
      })
  void theLibrarysPageShowsEveryPublicCall(Class<?> type) throws IOException {
    assertThat(Files.readString(Path.of("../docs/library.md")))
        .contains(
            Stream.of(type.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()))
                .map(Method::getName)
                .filter(name -> !List.of("toString", "equals", "hashCode").contains(name))
                .map(name -> name + "(")
                .toList());
  }

  /** Each option of a documented command must be in that command's help. */
  @ParameterizedTest
  @MethodSource("pages")
  void shellSamples_useExistingCommandsAndOptions(Path page) throws IOException {
    for (String sample : matches(page, "(?s)```sh\n(.*?)```")) {
      Matcher call =
          Pattern.compile("/blindfold ([a-z]+)([^#|)\n]*)").matcher(sample.replace("\\\n", " "));
      while (call.find()) {
        Run help = Run.of(call.group(1), "--help");
        assertThat(help.out()).as(call.group()).contains("Usage: blindfold " + call.group(1));
        Pattern.compile("(?<= )--[a-z-]+")
            .matcher(call.group(2))
            .results()
            .forEach(option ->
                assertThat(help.out())
                    .as(call.group())
                    .containsPattern(option.group() + "[= \\[]"));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadToFilesAndHeadings(Path page) throws IOException {
    for (String link : matches(page, "]\\((?!https?:)([^)]+)\\)")) {
      String file = link.replaceFirst("#.*", "");
      Path target = file.isEmpty() ? page : page.resolveSibling(file);
      assertThat(target).exists();
      if (link.contains("#")) {
        assertThat(matches(target, "(?m)^#+ (.*)"))
            .map(heading ->
                heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
            .contains(link.substring(link.indexOf('#') + 1));
      }
    }
  }
}
