package dev.blindfold.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Sha256;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Labelled images or rows in up to three parts; a part that the data lacks is empty.
 *
 * @param name of the file or folder, without its path
 * @param table null for images
 * @param notices for the user: whatever the reader left out or had to choose
 */
public record Dataset(
    String name,
    List<String> classes,
    List<Example> train,
    List<Example> validation,
    List<Example> test,
    @Nullable TableLayout table,
    List<String> notices) {
  /** Images. */
  public Dataset(
      String name,
      List<String> classes,
      List<Example> train,
      List<Example> validation,
      List<Example> test) {
    this(name, classes, train, validation, test, null, List.of());
  }

  /** Recognises and reads a file or a folder. */
  public static Dataset read(Path path) {
    return read(path, TableOptions.NONE);
  }

  /** As {@link #read(Path)}, with a table's columns chosen. */
  public static Dataset read(Path path, TableOptions options) {
    List<Format> formats =
        List.of(
            new IdxFormat(),
            new CifarFormat(),
            new NpzFormat(),
            new SvhnFormat(),
            new CsvFormat(options),
            new ClassFolderFormat());
    if (!Files.exists(path)) {
      throw new BadInputException(
          "there is no data at "
              + path
              + "; the names that can be downloaded are "
              + KnownData.all().stream().map(KnownData::name).collect(Collectors.joining(", ")));
    }
    try {
      for (Format format : formats) {
        if (format.recognises(path)) {
          if (!(format instanceof CsvFormat) && !options.equals(TableOptions.NONE)) {
            throw new BadInputException(
                path + " is not a table, so it has no columns to choose or to match");
          }
          Contents found = format.read(path);
          Dataset data =
              new Dataset(
                  DataFiles.name(path),
                  found.classes(),
                  found.train(),
                  found.validation(),
                  found.test(),
                  found.table(),
                  found.notices());
          if (data.all().findAny().isEmpty()) {
            throw new BadInputException(path + " holds no examples");
          }
          return data;
        }
      }
    } catch (IOException e) {
      throw BadInputException.unreadable(path, e);
    } catch (UncheckedIOException e) {
      throw BadInputException.unreadable(path, requireNonNull(e.getCause()));
    }
    throw new BadInputException(
        path
            + " is not data in a known format: "
            + formats.stream().map(Format::description).collect(Collectors.joining("; ")));
  }

  /** A checksum of the classes and of every part's images and labels, whatever their packing. */
  public String sha256() {
    MessageDigest digest = Sha256.digest();
    digest.update((classes + " " + train.size() + " " + validation.size()).getBytes(UTF_8));
    all()
        .forEach(example ->
            digest.update(
                ByteBuffer.allocate(12)
                    .putLong(example.fingerprint())
                    .putInt(example.label())
                    .array()));
    return HexFormat.of().formatHex(digest.digest());
  }

  /** For the user: each part with its classes and their counts, and what training would miss. */
  public List<String> describe() {
    List<String> lines = new ArrayList<>();
    describe("Training part", train, lines);
    describe("Validation part", validation, lines);
    describe("Test part", test, lines);
    Set<Integer> taught = train.stream().map(Example::label).collect(Collectors.toSet());
    List<String> untaught =
        IntStream.range(0, classes.size())
            .filter(label -> !taught.contains(label))
            .mapToObj(classes::get)
            .toList();
    if (!untaught.isEmpty()) {
      lines.add(
          "The model cannot learn these classes, which have no training examples: "
              + String.join(", ", untaught));
    }
    int copies = Example.copies(test, train);
    if (copies > 0) {
      lines.add("Overlap with the training part: " + copies + " of the test part's examples");
    }
    return lines;
  }

  private void describe(String title, List<Example> part, List<String> lines) {
    if (!part.isEmpty()) {
      lines.add(
          part.stream()
              .collect(Collectors.groupingBy(Example::label, TreeMap::new, Collectors.counting()))
              .entrySet()
              .stream()
              .map(count -> classes.get(count.getKey()) + " (" + count.getValue() + ")")
              .collect(Collectors.joining(", ", title + ", " + part.size() + " in all: ", "")));
    }
  }

  Stream<Example> all() {
    return Stream.of(train, validation, test).flatMap(List::stream);
  }
}
