package dev.blindfold.cli.reproduce;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Progress;
import dev.blindfold.data.Dataset;
import dev.blindfold.data.KnownData;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The papers' data sets, by name. */
public final class Sources {
  public static final List<String> NAMES =
      List.of(
          "mnist", "svhn", "cifar10", "cifar100", "mini-imagenet", "breastmnist", "pneumoniamnist");

  private final @Nullable Path folder;
  private final List<String> allowed;
  private final Progress progress;
  private String lastName = "";
  private Optional<Dataset> last = Optional.empty();

  /**
   * Reads nothing yet.
   *
   * @param folder holds them under their names, with or without hyphens and endings; null to
   *     download them
   * @param only if any are given, the others count as missing
   */
  public Sources(@Nullable Path folder, List<String> only, Progress progress) {
    if (!NAMES.containsAll(only)) {
      throw new BadInputException("the papers' data sets are " + String.join(", ", NAMES));
    }
    if (folder != null && !Files.isDirectory(folder)) {
      throw new BadInputException("there is no folder at " + folder);
    }
    this.folder = folder;
    this.allowed = only.isEmpty() ? NAMES : only;
    this.progress = progress;
  }

  /** Only the latest is kept in memory. */
  Optional<Dataset> get(String name) {
    if (!name.equals(lastName)) {
      last = Optional.empty();
      last =
          Optional.of(name)
              .filter(allowed::contains)
              .flatMap(this::find)
              .map(Dataset::read)
              .map(Sources::withTestPart);
      lastName = name;
    }
    return last;
  }

  private Optional<Path> find(String name) {
    if (folder == null) {
      return Optional.of(KnownData.resolve(Path.of(name), progress)).filter(Files::exists);
    }
    try (Stream<Path> paths = Files.walk(folder, 2, FileVisitOption.FOLLOW_LINKS)) {
      return paths
          .filter(path -> !path.equals(folder) && stem(path).equals(name.replace("-", "")))
          .min(
              Comparator.comparingInt(Path::getNameCount).thenComparing(Comparator.naturalOrder()));
    } catch (IOException | UncheckedIOException e) {
      throw BadInputException.unreadable(folder, e);
    }
  }

  private static String stem(Path path) {
    return String.valueOf(path.getFileName())
        .toLowerCase(Locale.ROOT)
        .replaceAll("[-_]", "")
        .replaceFirst("(binary|batchesbin|dataset)?(\\..*)?$", "");
  }

  /** Mini-ImageNet's second part is often called its validation part. The paper tests on it. */
  private static Dataset withTestPart(Dataset data) {
    return data.test().isEmpty()
        ? new Dataset(data.name(), data.classes(), data.train(), List.of(), data.validation())
        : data;
  }
}
