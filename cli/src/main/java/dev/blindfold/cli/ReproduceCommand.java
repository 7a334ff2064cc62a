package dev.blindfold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.audit.attack.Effort;
import dev.blindfold.cli.reproduce.Experiments;
import dev.blindfold.cli.reproduce.Lab;
import dev.blindfold.cli.reproduce.ResultTable;
import dev.blindfold.cli.reproduce.Sources;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Processor;
import dev.blindfold.core.Progress;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.device.Subcommand;
import dev.blindfold.train.net.Torch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "reproduce", description = "Measure the papers' tables and figures again.")
final class ReproduceCommand extends Subcommand {
  private static final String MARK = "records/ABOUT.txt";

  @CommandLine.Parameters(
      arity = "1..*",
      paramLabel = "TABLE",
      completionCandidates = Names.class,
      description = "all, csps, split, hdc, or any of ${COMPLETION-CANDIDATES}.")
  List<String> tables;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description =
          "For the tables, the models and their records. What it already holds is not measured"
              + " again.")
  Path out;

  @Option(
      names = "--data-dir",
      paramLabel = "DIR",
      description =
          "Take data sets only from here, and list the rest as not measured (default: download"
              + " them).")
  @Nullable Path dataFolder;

  @Option(
      names = "--data",
      paramLabel = "NAME",
      description = "Measure only this data set now; may be repeated.")
  List<String> only = new ArrayList<>();

  @Option(
      names = "--minutes",
      paramLabel = "N",
      description = "Fit each training into about N minutes (default: the preset's epochs).")
  @Nullable Double minutes;

  @Option(names = "--effort", description = "Of the audits: quick or full (default: quick).")
  Effort effort = Effort.QUICK;

  @Option(
      names = "--device",
      description = "Where models and attackers train: ${COMPLETION-CANDIDATES} (default: cpu).")
  Processor processor = Processor.CPU;

  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Experiments.names().iterator();
    }
  }

  @Override
  public Integer call() {
    List<String> names =
        tables.stream().flatMap(table -> Experiments.select(table).stream()).distinct().toList();
    if (effort == Effort.BRIEF) {
      throw new BadInputException(
          "--effort brief omits attacks that the tables need; expected quick or full");
    }
    if (minutes != null) {
      BadInputException.requireRange("--minutes", minutes, 0.01, 100_000);
    }
    // Rebuilding the page from its records must not load libtorch.
    if (processor != Processor.CPU) {
      Torch.use(processor);
    }
    Progress progress = progress();
    Lab lab = new Lab(out, new Sources(dataFolder, only, progress), minutes, effort, progress);
    // The lab replaces files, so it works only in a folder that it has marked as its own.
    if (!Files.exists(out.resolve(MARK))) {
      SafeFiles.createFolder(
          out,
          Map.of(
              MARK,
              "Each file here is one measurement by blindfold reproduce. Remove it to measure it again.\n"
                  .getBytes(UTF_8)));
    }
    List<ResultTable> results = new ArrayList<>();
    try {
      names.forEach(name -> results.add(Experiments.run(name, lab)));
    } finally {
      Experiments.writePage(lab);
    }
    return print(
        results.size() == 1 ? results.get(0) : results,
        () -> results.forEach(table -> out().println(table.markdown())));
  }
}
