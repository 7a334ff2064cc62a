package dev.blindfold.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.blindfold.audit.Audit;
import dev.blindfold.audit.attack.Effort;
import dev.blindfold.audit.report.Report;
import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.audit.result.Gate;
import dev.blindfold.cli.measure.ClientClock;
import dev.blindfold.cli.measure.Evaluation;
import dev.blindfold.client.Classifier;
import dev.blindfold.client.PadStock;
import dev.blindfold.core.Progress;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.Scheme;
import dev.blindfold.core.Scratch;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.data.Dataset;
import dev.blindfold.data.Example;
import dev.blindfold.data.Partition;
import dev.blindfold.device.Subcommand;
import dev.blindfold.device.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description =
        "Classify a sample of Fashion-MNIST through real servers under all five schemes, and audit"
            + " what those servers learn.")
final class DemoCommand extends Subcommand {
  /** The most images for the attacker, and the most victims: enough to show each leak. */
  private static final int AUDITED_COUNT = 200;

  private static final int PREVIEW_COUNT = 3;
  private static final String SAMPLE_IMAGE = "sample.png";

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description =
          "Where to keep the data, the models and the report (default: a new temporary folder).")
  @Nullable Path out;

  @Option(
      names = "--train",
      description =
          "Train the five models in place of using the bundled ones, score them on more images,"
              + " and audit them at quick effort. This takes minutes.")
  boolean train;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "Use at most N training and N test images.")
  int limit = Integer.MAX_VALUE;

  @Option(
      names = "--epochs",
      paramLabel = "N",
      description =
          "Passes over the data (default: " + DemoModels.DEFAULT_EPOCHS + "). Implies --train.")
  @Nullable Integer epochs;

  @Override
  public Integer call() throws IOException {
    train |= epochs != null;
    Audit audit =
        new Audit(
            train ? Effort.QUICK : Effort.BRIEF,
            Math.min(limit, AUDITED_COUNT),
            List.of(),
            null,
            train ? progress() : Progress.SILENT);
    if (out != null) {
      SafeFiles.requireFree(out);
      return run(audit, out);
    }
    // Only a demo that finishes says where its folder is.
    try (Scratch directory = Scratch.folder("blindfold-demo")) {
      int status = run(audit, directory.path());
      directory.keep();
      return status;
    }
  }

  private int run(Audit audit, Path directory) throws IOException {
    Dataset data = Dataset.read(Sample.unpack(directory));
    if (train) {
      int epochCount = requireNonNullElse(epochs, DemoModels.DEFAULT_EPOCHS);
      DemoModels.train(data, limit, epochCount, directory, progress());
    } else {
      DemoModels.extract(directory);
    }
    SafeFiles.replace(directory.resolve(SAMPLE_IMAGE), data.test().getFirst().image().png());
    Map<Scheme, Evaluation> evaluations = evaluateAll(directory, data.test());
    List<AuditResult> results = new ArrayList<>();
    List<DemoRow> rows = new ArrayList<>();
    for (Scheme scheme : Scheme.values()) {
      progress().note("Auditing " + scheme + " at " + audit.effort() + " effort");
      results.add(audit.run(DemoModels.getPath(directory, scheme), data));
      rows.add(DemoRow.of(requireNonNull(evaluations.get(scheme)), results.getLast()));
    }
    new Report(results, Gate.NONE).write(directory.resolve("report"));
    return print(rows, () -> printSummary(rows, directory));
  }

  /** Starts mpc's three servers, and once they have stopped, one for the other four models. */
  private Map<Scheme, Evaluation> evaluateAll(Path directory, List<Example> test)
      throws IOException {
    List<Example> scored = Partition.sample(test, Math.min(limit, train ? 1000 : 100));
    Map<Scheme, Evaluation> evaluations = new EnumMap<>(Scheme.class);
    Path mpc = DemoModels.getPath(directory, Scheme.MPC);
    List<Path> others =
        Stream.of(Scheme.values())
            .map(scheme -> DemoModels.getPath(directory, scheme))
            .filter(model -> !model.equals(mpc))
            .toList();
    try (Scratch state = Scratch.at(directory.resolve("state"))) {
      progress().note("Starting mpc's three servers: the dealer, the follower and the leader");
      try (Deployment servers = new Deployment(List.of(mpc), state.path())) {
        MpcPreview.print(
            mpc, servers.access(mpc), test.subList(0, PREVIEW_COUNT), isJson() ? err() : out());
        evaluations.put(Scheme.MPC, evaluate(mpc, servers, scored, state.path()));
      }
      PadStock.open(DemoModels.getPath(directory, Scheme.PAD), state.path(), progress())
          .make(scored.size());
      try (Deployment servers = new Deployment(others, state.path())) {
        for (Path model : others) {
          Evaluation evaluation = evaluate(model, servers, scored, state.path());
          evaluations.put(evaluation.scheme(), evaluation);
        }
      }
    }
    return evaluations;
  }

  /** The sample is public, so the demo accepts what a scheme leaks about it. */
  private Evaluation evaluate(Path model, Deployment servers, List<Example> test, Path state) {
    Progress progress = progress();
    progress.note(
        "Classifying %d images with %s through server processes %s"
            .formatted(test.size(), model.getFileName(), servers.pids()));
    try (Classifier classifier =
        servers
            .access(model)
            .set(Classifier.builder(model.resolve(ClientFolder.NAME)))
            .stateFolder(state)
            .acceptLeak()
            .notices(progress::note)
            .open()) {
      return Evaluation.of(classifier, test, 16, new ClientClock(), progress);
    }
  }

  private void printSummary(List<DemoRow> rows, Path directory) {
    out().println();
    Text.table(
        out(),
        Stream.concat(Stream.of(DemoRow.COLUMNS), rows.stream().map(DemoRow::cells)).toList());
    out().println();
    out()
        .println(
            "Costs are for one image, with pads made beforehand and the JIT compiler still at work."
                + " Blind is an attacker who sees nothing.");
    out().println("Use pad or mpc to protect data; the other three are for study.");
    out().println("The report is " + Text.safe(directory.resolve("report").resolve(Report.PAGE)));
    out().println();
    out().println("Next, classify an image file yourself:");
    out()
        .printf(
            "  %s predict %s %s%n",
            quoteForShell(System.getProperty("blindfold.command", "blindfold")),
            quoteForShell(DemoModels.getPath(directory, Scheme.MPC).toAbsolutePath()),
            quoteForShell(directory.resolve(SAMPLE_IMAGE).toAbsolutePath()));
  }

  private static String quoteForShell(Object argument) {
    String text = Text.safe(argument);
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
