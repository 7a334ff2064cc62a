package dev.blindfold.cli;

import dev.blindfold.core.Processor;
import dev.blindfold.device.Subcommand;
import dev.blindfold.device.Summary;
import dev.blindfold.device.Text;
import dev.blindfold.train.Training;
import dev.blindfold.train.TrainingRequest;
import dev.blindfold.train.net.Torch;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "train", description = "Train a model on labelled images, or on a table.")
final class TrainCommand extends Subcommand {
  @Option(
      names = "--out",
      required = true,
      paramLabel = "MODEL",
      description = "The model folder to create.")
  Path out;

  @Mixin TrainingOptions training;

  @Option(names = "--resume", description = "Go on from MODEL.checkpoint, if a run left one.")
  boolean resume;

  @Option(names = "--device", description = "One of ${COMPLETION-CANDIDATES} (default: cpu).")
  Processor processor = Processor.CPU;

  @Override
  public Integer call() {
    TrainingRequest request = training.request(resume);
    Training.requireFree(out, request);
    Torch.use(processor);
    Summary summary =
        Summary.of(Training.run(training.data.read(progress()), request, out, progress()));
    return print(
        summary,
        () -> {
          out().println("Wrote " + Text.safe(out));
          summary
              .provenance()
              .results()
              .forEach((name, share) ->
                  out()
                      .println(
                          "Validation " + name.replace('_', ' ') + ": " + Text.percent(share)));
          summary.printVerdict(out());
        });
  }
}
