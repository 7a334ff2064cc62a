package dev.blindfold.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;

/** A script that bash is running, in a folder whose {@code ./blindfold} is the code under test. */
record Shell(Path folder, Process process) implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  /** The script stops at the first command that fails, and takes its background jobs with it. */
  static Shell start(Path folder, String script) throws IOException {
    String java =
        Run.java(Main.class).command().stream()
            .map(word -> "'" + word.replace("'", "'\\''") + "'")
            .collect(joining(" "));
    Files.setPosixFilePermissions(
        Files.writeString(folder.resolve("blindfold"), "#!/bin/sh\nexec " + java + " \"$@\"\n"),
        PosixFilePermissions.fromString("rwx------"));
    String cleanUp = "trap 'kill -KILL $(jobs -p) 2>/dev/null || true' EXIT\n";
    ProcessBuilder bash =
        new ProcessBuilder("bash", "-euc", cleanUp + script + "\nwait")
            .directory(folder.toFile())
            .redirectOutput(folder.resolve("stdout").toFile())
            .redirectError(folder.resolve("stderr").toFile());
    bash.environment().put("BLINDFOLD_STATE", folder.resolve("state").toString());
    // Otherwise curl would send even a request for loopback to a developer's proxy.
    bash.environment().put("no_proxy", "*");
    return new Shell(folder, bash.start());
  }

  /** Asserts that the script succeeds, and that all of its background jobs end. */
  Run succeeds() throws IOException, InterruptedException {
    boolean ended = process.waitFor(PATIENCE);
    String out = Files.readString(folder.resolve("stdout"));
    String err = Files.readString(folder.resolve("stderr"));
    assertThat(ended).as("the script and its jobs ended, after printing%n%s%s", out, err).isTrue();
    assertThat(process.exitValue()).as("%s%s", out, err).isZero();
    return new Run(0, out, err);
  }

  @Override
  public void close() {
    List<ProcessHandle> jobs = process.descendants().toList();
    process.destroyForcibly();
    jobs.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }
}
