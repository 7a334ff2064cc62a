package dev.blindfold.device;

import static java.util.Objects.requireNonNull;

import dev.blindfold.client.Classifier;
import dev.blindfold.client.PadStockException;
import dev.blindfold.client.Prediction;
import dev.blindfold.client.ServerException;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.Folders;
import dev.blindfold.core.Input;
import dev.blindfold.core.Progress;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.image.ImageFiles;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.ClientManifest;
import dev.blindfold.core.model.ModelTask;
import dev.blindfold.core.table.ColumnMatch;
import dev.blindfold.core.table.Columns;
import dev.blindfold.core.table.CsvFile;
import dev.blindfold.core.table.NpyRows;
import dev.blindfold.core.table.Numbers;
import dev.blindfold.core.table.RowCheck;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "predict", description = "Classify image files, or the rows of CSV files.")
public final class PredictCommand extends Subcommand {
  private static final Pattern RECORDS =
      Pattern.compile(CsvFile.SURELY_A_TABLE.pattern() + "|.*\\.npy");
  private static final int BATCH = 64;

  @CommandLine.Parameters(
      index = "0",
      paramLabel = "MODEL",
      description = "The model folder; with --server, its client/ half is enough.")
  Path model;

  @CommandLine.Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "FILE",
      description = "Images, folders of them, CSV files, or records in .npy files.")
  List<Path> inputs;

  @Mixin ClientOptions client;

  @Option(
      names = "--csv",
      order = 99,
      description = "Print CSV: for classes, with the columns input, label and confidence.")
  boolean csv;

  @Option(
      names = "--top",
      order = 99,
      paramLabel = "K",
      description = "Print the K likeliest classes, and not just one.")
  @Nullable Integer top;

  private int status;

  /** An input at the model's size, or why a file gave none. */
  private record Named(String name, @Nullable Input input, @Nullable BadInputException failure) {}

  @Override
  public Integer call() {
    if (csv && json) {
      throw new BadInputException("choose --csv or --json, not both");
    }
    if (top != null) {
      BadInputException.requireRange("--top", top, 1, Integer.MAX_VALUE);
    }
    Progress progress = progress();
    ClientManifest manifest = ClientFolder.open(model).manifest();
    try (Queue queue = new Queue(manifest, client.builder(model, progress))) {
      if (top != null && manifest.output().task() == ModelTask.VALUES) {
        throw new BadInputException("--top ranks classes or labels, and this model gives values");
      }
      top = top == null ? null : Integer.valueOf(Math.min(top, manifest.classes().size()));
      Preprocessing preprocessing = manifest.preprocessing();
      Columns columns = preprocessing.columns();
      List<Path> files =
          inputs.stream().flatMap(input -> files(input, columns != null).stream()).toList();
      for (int from = 0; from < files.size(); from += BATCH) {
        List<Path> some = files.subList(from, Math.min(files.size(), from + BATCH));
        if (columns == null) {
          some.parallelStream()
              .map(file -> image(file, preprocessing))
              .toList()
              .forEach(named -> queue.add(named));
        } else {
          for (Path file : some) {
            if (NpyRows.hasNpyName(file)) {
              addArray(file, columns, queue);
            } else {
              addRows(file, columns, queue);
            }
          }
        }
        queue.flush();
        progress.update("Predicting", (long) from + BATCH, files.size());
      }
      queue.writer();
    }
    return status;
  }

  private List<Path> files(Path input, boolean tables) {
    if (!Files.isDirectory(input)) {
      return List.of(input);
    }
    try {
      Folders.Listing files = tables ? Folders.list(input, RECORDS) : ImageFiles.list(input);
      List<Path> pictures =
          tables ? List.of() : files.skipped().stream().filter(ImageFiles::isOtherPicture).toList();
      if (!pictures.isEmpty()) {
        status = Console.report(ImageFiles.unreadable(input, pictures), err());
      } else if (files.found().isEmpty()) {
        throw new BadInputException(input + " holds no " + (tables ? ".csv files" : "images"));
      }
      if (files.skipped().size() > pictures.size() || !files.hidden().isEmpty()) {
        files.notices().forEach(progress()::note);
      }
      return files.found();
    } catch (BadInputException e) {
      status = Console.report(e, err());
      return List.of();
    }
  }

  private static Named image(Path file, Preprocessing preprocessing) {
    try {
      return new Named(file.toString(), preprocessing.fit(Image.read(file)), null);
    } catch (BadInputException e) {
      return new Named(file.toString(), null, e);
    }
  }

  /** A table is checked to its end before its first row is sent. */
  private void addRows(Path file, Columns columns, Queue queue) {
    CsvFile.Rows rows;
    try {
      if (!CsvFile.hasCsvName(file)) {
        throw new BadInputException(
            "the model takes rows of a table, and " + file + " is not a .csv or .npy file");
      }
      ColumnMatch match = ColumnMatch.of(file, columns);
      rows = match.rows();
      RowCheck check = new RowCheck(match.csv(), columns);
      rows.forEach(check::add);
      check.notices().forEach(progress()::note);
    } catch (BadInputException e) {
      queue.add(new Named(file.toString(), null, e));
      return;
    }
    rows.forEach((line, row) -> queue.add(new Named(file + ":" + line.number(), row, null)));
  }

  private void addArray(Path file, Columns columns, Queue queue) {
    List<Numbers> rows;
    try {
      rows = NpyRows.read(file, columns);
    } catch (BadInputException e) {
      queue.add(new Named(file.toString(), null, e));
      return;
    }
    for (int i = 0; i < rows.size(); i++) {
      queue.add(new Named(file + (rows.size() == 1 ? "" : "[" + i + "]"), rows.get(i), null));
    }
  }

  /** Inputs that wait for a full batch. No server hears of the device before one is ready. */
  private final class Queue implements AutoCloseable {
    private final ClientManifest manifest;
    private final Classifier.Builder builder;
    private final List<Named> pending = new ArrayList<>();
    private @Nullable Classifier classifier;
    private @Nullable AnswerWriter writer;

    Queue(ClientManifest manifest, Classifier.Builder builder) {
      this.manifest = manifest;
      this.builder = builder;
    }

    /** A file that cannot be read is named, and the rest are still classified. */
    void add(Named named) {
      if (named.failure != null) {
        status = Console.report(named.failure, err());
        return;
      }
      pending.add(named);
      if (pending.size() == BATCH) {
        flush();
      }
    }

    void flush() {
      if (pending.isEmpty()) {
        return;
      }
      if (classifier == null) {
        classifier = builder.open();
      }
      List<Prediction> answers = answers(classifier);
      for (int i = 0; i < answers.size(); i++) {
        writer().write(pending.get(i).name, answers.get(i));
      }
      pending.clear();
      if (out().checkError()) {
        throw new BlindfoldException("cannot write all of the result to standard output");
      }
    }

    private List<Prediction> answers(Classifier open) {
      try {
        return open.classify(pending.stream().map(named -> requireNonNull(named.input)).toList());
      } catch (ServerException | PadStockException e) {
        throw e;
      } catch (BlindfoldException e) {
        // Values caused this, and stopping would show the server which batch held them.
        String names =
            pending.getFirst().name + (pending.size() == 1 ? "" : " to " + pending.getLast().name);
        String message = "no answer for " + names + ": " + e.getMessage();
        status =
            Console.report(
                e instanceof BadInputException
                    ? new BadInputException(message, e)
                    : new BlindfoldException(message, e),
                err());
        return List.of();
      }
    }

    /** Opened late, so that a failure before the first answer prints nothing. */
    AnswerWriter writer() {
      if (writer == null) {
        writer = json ? AnswerWriter.json(out(), top) : plainWriter(manifest);
      }
      return writer;
    }

    @Override
    public void close() {
      try (Classifier _ = classifier;
          AnswerWriter _ = writer) {
        pending.clear();
      }
    }
  }

  private AnswerWriter plainWriter(ClientManifest manifest) {
    List<String> names = manifest.classes();
    int shown = top == null ? 1 : top;
    return switch (top == null ? manifest.output().task() : ModelTask.CLASSES) {
      case CLASSES -> csv ? AnswerWriter.csv(out(), shown) : AnswerWriter.text(out(), shown);
      case LABELS -> csv ? AnswerWriter.labelsCsv(out(), names) : AnswerWriter.labelsText(out());
      case VALUES -> csv ? AnswerWriter.valuesCsv(out(), names) : AnswerWriter.valuesText(out());
    };
  }
}
