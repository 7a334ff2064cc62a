package dev.blindfold.device;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.client.Classifier;
import dev.blindfold.core.Json;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.testkit.Fixtures;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * What every command gets from the console: a safe terminal, a lock on its output, and no
 * leftovers.
 */
class ConsoleTest {
  private static final String NAME = "a\u001b[2J\u009b2J\u202e\u007f\u2028\rz";
  private static final Console CONSOLE = new Console(Careless.class);

  @TempDir Path folder;

  /** Prints a name in every way without a thought, or starts a file and waits. */
  @Command(name = "write")
  static final class Careless extends Subcommand {
    @Option(names = "--out")
    Path out;

    @Option(names = "--wait")
    boolean waits;

    @Override
    public Integer call() {
      if (waits) {
        SafeFiles.create(
            out,
            _ -> {
              out().println("writing");
              System.in.read();
            });
      }
      err().println(NAME);
      progress().note(NAME);
      return print(
          List.of(NAME),
          () -> {
            out().printf("%s%n", NAME);
            try (Classifier classifier = Classifier.builder(Fixtures.TINY).notices(_ -> {}).open();
                AnswerWriter csv = AnswerWriter.csv(out(), 1)) {
              csv.write(NAME + "\n", classifier.classify(Fixtures.TROUSER));
            }
          });
    }

    public static void main(String[] args) {
      CONSOLE.runAndExit(args);
    }
  }

  private record Result(int status, String out, String err) {}

  private static Result run(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    return new Result(
        CONSOLE.run(new PrintWriter(out), new PrintWriter(err), arguments),
        out.toString(),
        err.toString());
  }

  private static Process startWriting(String out) throws IOException {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Careless.class.getName(),
                "write",
                "--wait",
                "--out",
                out)
            .start();
    assertThat(process.inputReader(UTF_8).readLine()).isEqualTo("writing");
    return process;
  }

  @Test
  void noOutputSteersTheTerminalAndJsonKeepsTheName() {
    Result text = run("write");
    Result json = run("write", "--json");
    assertThat(text.out()).hasLineCount(3);
    assertThat(text.out() + text.err() + json.out() + run("write", NAME).err())
        .matches("([ -~]|\r?\n)*+");
    assertThat(Json.MAPPER.readValue(json.out(), String[].class)).containsExactly(NAME);
  }

  @Test
  void aSecondWriterIsRefusedAndAStoppedOneLeavesNothing() throws IOException {
    Process first = startWriting(folder + "/model");
    try {
      for (String out : List.of(folder + "/model", folder + "/./model/")) {
        Result second = run("write", "--out", out);
        assertThat(second.status()).isEqualTo(2);
        assertThat(second.err()).hasLineCount(1).contains("another command is writing to");
      }
      assertThat(run("write", "--out", folder + "/other").status()).isZero();
    } finally {
      // Unlike the process's own destroy, this leaves its input open.
      first.toHandle().destroy();
      first.onExit().join();
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aKilledWriterBlocksNobody() throws IOException {
    startWriting(folder + "/model").destroyForcibly().onExit().join();
    assertThat(folder).isDirectoryContaining("glob:**.lock");
    assertThat(run("write", "--out", folder + "/model").status()).isZero();
    assertThat(folder).isDirectoryNotContaining("glob:**.lock");
  }
}
