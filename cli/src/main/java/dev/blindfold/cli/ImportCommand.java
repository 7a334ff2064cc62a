package dev.blindfold.cli;

import static java.util.Objects.requireNonNull;

import dev.blindfold.cli.measure.Advice;
import dev.blindfold.cli.measure.Comparison;
import dev.blindfold.compile.Agreement;
import dev.blindfold.compile.ImportOptions;
import dev.blindfold.compile.ImportTarget;
import dev.blindfold.compile.ImportedModel;
import dev.blindfold.compile.InputKind;
import dev.blindfold.compile.mpc.Sharing;
import dev.blindfold.compile.pad.Placement;
import dev.blindfold.compile.split.Cut;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.ClassNames;
import dev.blindfold.core.Input;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.Scheme;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.Link;
import dev.blindfold.core.model.ModelTask;
import dev.blindfold.core.table.ColumnMatch;
import dev.blindfold.core.table.Columns;
import dev.blindfold.core.table.CsvFile;
import dev.blindfold.core.table.NpyRows;
import dev.blindfold.core.table.RowCheck;
import dev.blindfold.data.Coverage;
import dev.blindfold.data.Dataset;
import dev.blindfold.data.Example;
import dev.blindfold.data.KnownData;
import dev.blindfold.data.Learnt;
import dev.blindfold.data.Partition;
import dev.blindfold.data.TableOptions;
import dev.blindfold.device.Subcommand;
import dev.blindfold.device.Summary;
import dev.blindfold.device.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "import", description = "Make a private model from a trained ONNX network.")
final class ImportCommand extends Subcommand {
  @CommandLine.Parameters(paramLabel = "FILE.onnx", description = "The network.")
  Path file;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "MODEL",
      description = "The model folder to create.")
  Path out;

  @Mixin PixelOptions pixels;

  @Option(
      names = "--task",
      description =
          "What the output is: ${COMPLETION-CANDIDATES}; that is one class, several labels at once,"
              + " or a regression or embedding (default: what the file suggests).")
  @Nullable ModelTask task;

  @Option(
      names = "--classes",
      paramLabel = "FILE",
      description =
          "Names of the classes, labels or values, one a line, in the order of the outputs.")
  @Nullable Path classes;

  @Option(
      names = "--data",
      paramLabel = "DATA",
      description =
          "Labelled images or rows in a .csv or .npy, on which to compare the private model with"
              + " the original. Images also check the preprocessing and the order of classes. For"
              + " mpc both fix its scales.")
  @Nullable Path data;

  @Option(
      names = "--label",
      paramLabel = "COLUMN",
      description = "The label column of a table in --data, by name or by number from 1.")
  @Nullable String label;

  @Option(
      names = "--records",
      description = "The network takes records or signals, although its input could be an image.")
  boolean records;

  @Option(names = "--limit", paramLabel = "N", description = "Compare on at most N of them.")
  int limit = Integer.MAX_VALUE;

  @Option(
      names = "--offload",
      description = "Which layers go to the server: ${COMPLETION-CANDIDATES} (default: auto).")
  Placement.@Nullable Offload offload;

  @Option(
      names = "--link",
      description = "Make auto count this link's time too: ${COMPLETION-CANDIDATES}.")
  @Nullable Link link;

  @Option(names = "--scheme", description = "pad (the default), mpc or split.")
  Scheme scheme = Scheme.PAD;

  @Option(
      names = "--cut",
      paramLabel = "NAME",
      description =
          "For split: the device's last node or value (default: the deepest within 15%% of the"
              + " work).")
  @Nullable String cut;

  @Option(
      names = "--sigma",
      paramLabel = "N",
      description =
          "For split: the noise's deviation, in the features' own units (default: a quarter of"
              + " their root mean square on a noise image).")
  @Nullable Double sigma;

  @Option(
      names = "--noise-mean",
      paramLabel = "N",
      description = "For split: the noise's mean (default: 0).")
  @Nullable Double noiseMean;

  /** What {@code --json} prints. */
  record Result(Summary model, Comparison comparison, @Nullable Coverage scored) {}

  private record Labelled(List<Example> examples, @Nullable Coverage coverage) {}

  @Override
  public Integer call() {
    BadInputException.requireRange("--limit", limit, 1, Integer.MAX_VALUE);
    SafeFiles.requireFree(out);
    boolean table = data != null && (CsvFile.hasCsvName(data) || NpyRows.hasNpyName(data));
    if (label != null && !table) {
      throw new BadInputException("--label is for a table in --data");
    }
    if (records && data != null && !table) {
      throw new BadInputException("with --records, --data must be a .csv or .npy file");
    }
    InputKind takes =
        records || table ? InputKind.RECORDS : data == null ? InputKind.GUESS : InputKind.IMAGES;
    Dataset images =
        data == null || table ? null : Dataset.read(KnownData.resolve(data, progress()));
    ImportOptions options =
        pixels.importing(
            classes == null ? List.of() : ClassNames.read(classes),
            task,
            images != null && images.classes().size() == 2,
            target(images));
    try (ImportedModel imported = read(options, takes)) {
      Labelled labelled =
          images != null
              ? examples(imported, images)
              : data != null ? rows(imported, data) : new Labelled(List.of(), null);
      List<Example> examples = labelled.examples();
      Agreement agreement =
          imported.write(out, examples.stream().map(Example::source).toList(), progress());
      Result result =
          new Result(
              Summary.of(ClientFolder.open(out)),
              Comparison.of(agreement, examples),
              labelled.coverage());
      return print(result, () -> describe(result));
    }
  }

  private ImportedModel read(ImportOptions options, InputKind takes) {
    try (GraphTrial trial = new GraphTrial()) {
      return new ImportedModel(
          file, options, (onnx, input) -> trial.require(file, onnx, input), takes);
    }
  }

  /** Rows fix a model's ranges and are compared on even if they have no labels. */
  private Labelled rows(ImportedModel imported, Path table) {
    Columns columns = requireNonNull(imported.preprocessing().columns());
    List<Input> rows = new ArrayList<>();
    if (NpyRows.hasNpyName(table)) {
      rows.addAll(NpyRows.read(table, columns));
    } else {
      ColumnMatch match = ColumnMatch.of(table, columns, label, List.of());
      if (match.hasLabel() && imported.task() == ModelTask.CLASSES) {
        return examples(
            imported, Dataset.read(table, new TableOptions(label, List.of(), List.of(), columns)));
      }
      RowCheck check = new RowCheck(match.csv(), columns);
      match
          .rows()
          .forEach((line, row) -> {
            check.add(line, row);
            rows.add(row);
          });
    }
    return new Labelled(
        rows.stream().limit(limit).map(row -> new Example(-1, 0, () -> row)).toList(), null);
  }

  /** The examples to compare on, unless they show that the network needs other flags. */
  private Labelled examples(ImportedModel imported, Dataset dataset) {
    boolean classifies = imported.task() == ModelTask.CLASSES;
    Partition parts =
        Partition.forScoring(
            dataset, classifies ? imported.classes() : dataset.classes(), List.of());
    if (classifies && dataset.table() == null) {
      Advice.requireBestFlags(imported, dataset, parts.test(), progress());
    }
    List<Example> sample = Partition.sample(parts.test(), limit);
    return new Labelled(sample, Coverage.of(dataset, parts, sample, Learnt.UNKNOWN));
  }

  private void describe(Result result) {
    Summary model = result.model();
    out().println("Wrote " + Text.safe(out));
    out().println("Preprocessing: " + model.preprocessing());
    boolean ofRows = model.preprocessing().columns() != null;
    if (!ofRows && pixels.scale == null && model.preprocessing().scale() == 1) {
      out().println("The network takes pixels of 0 to 255 itself, so they are not divided by 255.");
    }
    out().println("Output: " + model.output().describe(model.classes().size()));
    result.comparison().print(out(), ofRows ? "rows" : "images");
    if (result.scored() != null) {
      result.scored().lines().forEach(line -> out().println(Text.safe(line)));
    }
    model.printVerdict(out());
  }

  private ImportTarget target(@Nullable Dataset dataset) {
    if (scheme != Scheme.SPLIT && (cut != null || sigma != null || noiseMean != null)) {
      throw new BadInputException("--cut, --sigma and --noise-mean are for --scheme split");
    }
    if (scheme != Scheme.PAD && (offload != null || link != null)) {
      throw new BadInputException("--offload and --link are for --scheme pad");
    }
    return switch (scheme) {
      case PAD -> new Placement(offload == null ? Placement.Offload.AUTO : offload, link);
      case MPC ->
          new Sharing(
              dataset == null
                  ? List.of()
                  : Partition.inputs(
                      dataset.train().isEmpty() ? dataset.test() : dataset.train(),
                      Sharing.SAMPLES));
      case SPLIT -> new Cut(cut, noiseMean == null ? 0 : noiseMean, sigma);
      case CSPS, HDC ->
          throw new BadInputException(
              "a "
                  + scheme
                  + " model learns to work on hidden inputs, so it must be trained and cannot be"
                  + " imported");
    };
  }
}
