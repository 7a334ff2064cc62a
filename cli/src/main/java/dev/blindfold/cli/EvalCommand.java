package dev.blindfold.cli;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.blindfold.cli.measure.ClientClock;
import dev.blindfold.cli.measure.Evaluation;
import dev.blindfold.cli.measure.Scorers;
import dev.blindfold.client.Classifier;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Graphs;
import dev.blindfold.core.LocalRoles;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.core.model.ModelTask;
import dev.blindfold.data.Coverage;
import dev.blindfold.data.Dataset;
import dev.blindfold.data.Example;
import dev.blindfold.data.HeldOut;
import dev.blindfold.data.Learnt;
import dev.blindfold.data.Partition;
import dev.blindfold.device.ClientOptions;
import dev.blindfold.device.Subcommand;
import dev.blindfold.device.Text;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "eval",
    description = "Measure a model's accuracy and cost on the test part of labelled data.")
final class EvalCommand extends Subcommand {
  @CommandLine.Parameters(
      paramLabel = "MODEL",
      description = "The model folder; with --server, its client/ half is enough.")
  Path model;

  @Mixin DataOptions data;

  @Option(names = "--limit", paramLabel = "N", description = "Score at most N images.")
  int limit = Integer.MAX_VALUE;

  @Option(names = "--batch", paramLabel = "N", description = "Images in one call (default: 64).")
  int batch = 64;

  @Mixin ClientOptions client;

  /** What {@code --json} prints. */
  record Result(@JsonUnwrapped Evaluation evaluation, Coverage scored) {}

  @Override
  public Integer call() {
    BadInputException.requireRange("--limit", limit, 1, Integer.MAX_VALUE);
    BadInputException.requireRange("--batch", batch, 1, GraphSpec.MAX_BATCH);
    Result result =
        client.isEmbedded()
            ? embedded()
            : evaluate(client.builder(model, progress()), new ClientClock());
    return print(
        result,
        () -> {
          result.evaluation().print(out());
          result.scored().lines().forEach(line -> out().println(Text.safe(line)));
        });
  }

  /** The server runs in this process, so its processor time has to be told from the client's. */
  private Result embedded() {
    try (Graphs server = ClientFolder.open(model).serverHalf().load()) {
      ClientClock clock = new ClientClock();
      Classifier.Builder builder =
          client.builder(model, progress()).backend(clock.excluding(server)).acceptLeak();
      return evaluate(
          server instanceof LocalRoles roles ? builder.followerName(roles.followerName()) : builder,
          clock);
    }
  }

  private Result evaluate(Classifier.Builder builder, ClientClock clock) {
    try (Classifier classifier = builder.open()) {
      Dataset labelled = data.readFor(classifier.manifest(), progress());
      ClientFolder folder = ClientFolder.open(model);
      Partition parts =
          Partition.forScoring(
              labelled,
              classifier.task() == ModelTask.CLASSES ? classifier.classes() : labelled.classes(),
              HeldOut.of(folder, labelled));
      List<Example> scored = Partition.sample(parts.test(), limit);
      return new Result(
          Evaluation.of(
              classifier, Scorers.of(classifier, labelled), scored, batch, clock, progress()),
          Coverage.of(labelled, parts, scored, Learnt.of(folder)));
    }
  }
}
