package dev.blindfold.device;

import dev.blindfold.core.cost.schemes.Estimates;
import dev.blindfold.core.model.ClientFolder;
import java.nio.file.Path;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "inspect",
    description = "Check a model, and show where its layers run and what a query costs.")
public final class InspectCommand extends Subcommand {
  @CommandLine.Parameters(
      paramLabel = "MODEL",
      description = "The model folder, or its client/ half.")
  Path model;

  @Override
  public Integer call() {
    ClientFolder folder = ClientFolder.open(model);
    folder.verify();
    if (folder.hasServerHalf()) {
      folder.serverHalf().verify();
    }
    Summary summary = Summary.of(folder);
    return print(summary, () -> summary.print(out(), Estimates.of(folder)));
  }
}
