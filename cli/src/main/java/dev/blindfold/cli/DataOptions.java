package dev.blindfold.cli;

import dev.blindfold.core.Progress;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.model.ClientManifest;
import dev.blindfold.data.Dataset;
import dev.blindfold.data.KnownData;
import dev.blindfold.data.TableOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Labelled data, and which of a table's columns to read. */
final class DataOptions {
  @Option(
      names = "--data",
      required = true,
      paramLabel = "DATA",
      description =
          "A folder of images for each class, IDX files, CIFAR's binary version, SVHN's .mat, an"
              + " .npz, a .csv, or a name to download, such as mnist or cifar10.")
  Path path;

  @Option(
      names = "--label",
      paramLabel = "COLUMN",
      description = "A table's label column, by name or by number from 1.")
  @Nullable String label;

  @Option(
      names = "--ignore",
      paramLabel = "COLUMN",
      description = "A table's column to leave out, such as an id; may be repeated.")
  List<String> ignore = new ArrayList<>();

  @Option(
      names = "--keep",
      paramLabel = "COLUMN",
      description = "A table's column to learn from although it looks like an id; may be repeated.")
  List<String> keep = new ArrayList<>();

  /** The data to train on. */
  Dataset read(Progress progress) {
    Dataset data =
        Dataset.read(
            KnownData.resolve(path, progress), new TableOptions(label, ignore, keep, null));
    data.notices().forEach(progress::note);
    return data;
  }

  /** The data to score a model on. Its notices are printed with the score's coverage. */
  Dataset readFor(ClientManifest model, Progress progress) {
    return readFor(model.preprocessing(), progress);
  }

  /** The same, for whatever takes this {@code input}. */
  Dataset readFor(Preprocessing input, Progress progress) {
    return Dataset.read(
        KnownData.resolve(path, progress), new TableOptions(label, ignore, keep, input.columns()));
  }
}
