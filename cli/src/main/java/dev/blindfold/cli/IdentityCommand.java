package dev.blindfold.cli;

import dev.blindfold.device.Subcommand;
import dev.blindfold.server.IdentityFile;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "identity",
    description =
        "Print the name of an mpc follower's or dealer's key, and make the key if it is missing.")
final class IdentityCommand extends Subcommand {
  @CommandLine.Parameters(
      paramLabel = "FILE",
      description = "The secret key. Keep it on that server.")
  Path file;

  @Override
  public Integer call() {
    String name = IdentityFile.name(file);
    return print(Map.of("name", name), () -> out().println(name));
  }
}
