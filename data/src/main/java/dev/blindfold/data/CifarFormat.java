package dev.blindfold.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.ClassNames;
import dev.blindfold.core.image.Image;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The binary version of CIFAR-10 and CIFAR-100, as a folder or a tar archive. */
final class CifarFormat implements Format {
  private static final Pattern TEN = Pattern.compile("(data_batch_\\d+|test_batch)\\.bin");
  private static final Pattern HUNDRED = Pattern.compile("(train|test)\\.bin");
  private static final Set<String> NAME_FILES = Set.of("batches.meta.txt", "fine_label_names.txt");
  private static final int SIDE = 32;
  private static final int PIXELS = 3 * SIDE * SIDE;

  @Override
  public String description() {
    return "CIFAR's binary version (a folder or a .tar archive)";
  }

  @Override
  public boolean recognises(Path path) throws IOException {
    return Files.isDirectory(path)
        ? !files(path).isEmpty()
        : DataFiles.name(path).matches("(?i).*\\.(tar(\\.(gz|xz|bz2))?|tgz)");
  }

  @Override
  public Contents read(Path path) throws IOException {
    Batches batches = new Batches(path);
    if (Files.isDirectory(path)) {
      for (Path file : files(path)) {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
          batches.add(DataFiles.name(file), Files.size(file), in);
        }
      }
    } else {
      TarFile.read(path, batches::add);
    }
    return batches.contents();
  }

  /** The batches and their names file, in the folder itself or in the one that unpacking made. */
  private static List<Path> files(Path folder) throws IOException {
    for (String inner : List.of("", "cifar-10-batches-bin", "cifar-100-binary")) {
      List<Path> files =
          Files.isDirectory(folder.resolve(inner))
              ? DataFiles.list(folder.resolve(inner))
              : List.of();
      if (files.stream().anyMatch(file -> isBatch(DataFiles.name(file)))) {
        return files.stream().filter(Files::isRegularFile).toList();
      }
    }
    return List.of();
  }

  private static boolean isBatch(String name) {
    return TEN.matcher(name).matches() || HUNDRED.matcher(name).matches();
  }

  /** The files read so far, kept by name because an archive holds them in any order. */
  private static final class Batches {
    private final Path source;
    private final Map<String, List<Example>> batches = new TreeMap<>();
    private List<String> names = List.of();
    private final ExampleSpool spool = new ExampleSpool();

    Batches(Path source) {
      this.source = source;
    }

    void add(String name, long size, InputStream in) throws IOException {
      if (NAME_FILES.contains(name)) {
        names = ClassNames.parse(new String(in.readNBytes(1 << 16), UTF_8), name);
      } else if (isBatch(name)) {
        // CIFAR-100 puts a coarse label in front of the fine one.
        int labelBytes = TEN.matcher(name).matches() ? 1 : 2;
        if (size == 0 || size % (labelBytes + PIXELS) != 0) {
          throw new IOException(name + " ends in the middle of an image (truncated?)");
        }
        long count = size / (labelBytes + PIXELS);
        batches.put(name, records(new DataInputStream(in), count, labelBytes));
      }
    }

    private List<Example> records(DataInputStream in, long count, int labelBytes)
        throws IOException {
      List<Example> examples = new ArrayList<>();
      for (long i = 0; i < count; i++) {
        int label = labelBytes == 1 ? in.readUnsignedByte() : in.readUnsignedShort() & 0xff;
        if (label >= (labelBytes == 1 ? 10 : 100)) {
          throw new IOException("label " + label + " is not one of CIFAR's");
        }
        byte[] pixels = new byte[PIXELS];
        in.readFully(pixels);
        examples.add(spool.image(label, new Image(3, SIDE, SIDE, pixels)));
      }
      return examples;
    }

    Contents contents() {
      if (batches.isEmpty()) {
        throw new BadInputException(
            source
                + " holds no CIFAR .bin files; for CIFAR take the binary version, and unpack any"
                + " other archive");
      }
      List<Example> train = new ArrayList<>();
      List<Example> test = new ArrayList<>();
      batches.forEach(
          (name, examples) -> (name.startsWith("test") ? test : train).addAll(examples));
      return Contents.numbered(source, names, train, List.of(), test);
    }
  }
}
