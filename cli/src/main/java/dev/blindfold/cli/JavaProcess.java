package dev.blindfold.cli;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Another Java process that is set up as this one is. */
final class JavaProcess {
  private JavaProcess() {}

  static ProcessBuilder command(String program, List<String> options, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:MaxNewSize=" + Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 3),
                "-XX:-UsePerfData",
                "-Xlog:disable",
                "-Xmx" + Runtime.getRuntime().maxMemory(),
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-Djava.io.tmpdir=" + System.getProperty("java.io.tmpdir")));
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(option -> option.startsWith("-XX:AOTCache=") || option.startsWith("-Donnxruntime."))
        .forEach(command::add);
    command.addAll(options);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), program));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }
}
