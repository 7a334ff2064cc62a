package dev.blindfold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.core.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** One run of the command, in this process. */
record Run(int status, String out, String err) {
  static Run of(Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.CONSOLE.run(
            new PrintWriter(out),
            new PrintWriter(err),
            Arrays.stream(arguments).map(Object::toString).toArray(String[]::new));
    return new Run(status, out.toString(), err.toString());
  }

  /** A program in a process of its own, with a heap of 256 MB. */
  static ProcessBuilder java(Class<?> program, Object... arguments) {
    return JavaProcess.command(
        program.getName(),
        List.of("-Xmx256m", "-XX:TieredStopAtLevel=1"),
        Arrays.stream(arguments).map(Object::toString).toArray(String[]::new));
  }

  /** Runs a process that writes little to standard error. */
  static Run of(ProcessBuilder command) throws IOException {
    Process process = command.start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Run(process.onExit().join().exitValue(), out, err);
  }

  /** The JSON that a successful run printed. */
  JsonNode json() {
    assertThat(status).as(err).isZero();
    return Json.read(out.getBytes(UTF_8), JsonNode.class, "standard output");
  }

  /** Asserts one line of error, with these words in it, and no result. */
  void assertFails(int expectedStatus, String... words) {
    assertThat(err)
        .hasLineCount(1)
        .startsWith("blindfold: ")
        .contains(words)
        .doesNotContain("Exception", "unexpected");
    assertThat(out).isEmpty();
    assertThat(status).isEqualTo(expectedStatus);
  }
}
