package dev.blindfold.data;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.ClassNames;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.image.Image;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** MNIST's format: a file of images beside a file of labels, each plain or compressed. */
final class IdxFormat implements Format {
  private static final Pattern IMAGES = Pattern.compile("(.*)images([-.])idx3-ubyte(\\.gz)?");
  private static final int UNSIGNED_BYTES = 0x800;

  @Override
  public String description() {
    return "IDX files (*images-idx3-ubyte and *labels-idx1-ubyte, plain or .gz)";
  }

  @Override
  public boolean recognises(Path path) throws IOException {
    return !imageFiles(path).isEmpty();
  }

  @Override
  public Contents read(Path path) throws IOException {
    Map<Boolean, Path> byIsTest = new HashMap<>();
    for (Path file : imageFiles(path)) {
      Path other = byIsTest.putIfAbsent(stem(file).matches("(?i).*(t10k|test).*"), file);
      // A download that was unpacked in place leaves the same part twice.
      if (other != null && !stem(other).equals(stem(file))) {
        throw new BadInputException(
            path
                + " holds both "
                + other.getFileName()
                + " and "
                + file.getFileName()
                + "; keep one data set in a folder");
      }
    }
    ExampleSpool spool = new ExampleSpool();
    List<Example> train = part(byIsTest.get(false), spool);
    List<Example> test = part(byIsTest.get(true), spool);
    Path names =
        Files.isDirectory(path) ? path.resolve("classes.txt") : path.resolveSibling("classes.txt");
    return Contents.numbered(
        path, Files.exists(names) ? ClassNames.read(names) : List.of(), train, List.of(), test);
  }

  private static List<Path> imageFiles(Path path) throws IOException {
    return (Files.isDirectory(path) ? DataFiles.list(path) : List.of(path))
        .stream()
            .filter(
                file -> IMAGES.matcher(DataFiles.name(file)).matches() && Files.isRegularFile(file))
            .toList();
  }

  private static String stem(Path images) {
    return IMAGES.matcher(DataFiles.name(images)).replaceFirst("$1");
  }

  private static List<Example> part(@Nullable Path images, ExampleSpool spool) {
    if (images == null) {
      return List.of();
    }
    Path labelFile =
        Stream.of("-idx1-ubyte", ".idx1-ubyte", "-idx1-ubyte.gz", ".idx1-ubyte.gz")
            .map(ending -> images.resolveSibling(stem(images) + "labels" + ending))
            .filter(Files::isRegularFile)
            .findFirst()
            .orElseThrow(() ->
                new BadInputException(
                    images + " has no " + stem(images) + "labels-idx1-ubyte beside it"));
    byte[] labels = labels(labelFile);
    try (DataInputStream in = new DataInputStream(DataFiles.open(images))) {
      int[] shape = header(in, 3);
      if (shape[0] != labels.length) {
        throw new IOException("it holds " + shape[0] + " images for " + labels.length + " labels");
      }
      ExampleSpool.requirePlausible(images, shape[0], (double) shape[1] * shape[2]);
      List<Example> examples = new ArrayList<>();
      for (byte label : labels) {
        byte[] pixels = new byte[Shapes.size(shape[1], shape[2])];
        in.readFully(pixels);
        examples.add(spool.image(label & 0xff, new Image(1, shape[1], shape[2], pixels)));
      }
      requireEnd(in);
      return examples;
    } catch (IOException e) {
      throw BadInputException.unreadable(images, e);
    }
  }

  private static byte[] labels(Path file) {
    try (DataInputStream in = new DataInputStream(DataFiles.open(file))) {
      int count = header(in, 1)[0];
      ExampleSpool.requirePlausible(file, count, 1);
      byte[] labels = new byte[count];
      in.readFully(labels);
      requireEnd(in);
      return labels;
    } catch (IOException e) {
      throw BadInputException.unreadable(file, e);
    }
  }

  private static int[] header(DataInputStream in, int dimensions) throws IOException {
    if (in.readInt() != UNSIGNED_BYTES + dimensions) {
      throw new IOException("it is not an IDX file of bytes in " + dimensions + " dimension(s)");
    }
    int[] shape = new int[dimensions];
    for (int i = 0; i < dimensions; i++) {
      shape[i] = in.readInt();
      if (shape[i] < 1) {
        throw new IOException("its header gives a size of " + shape[i]);
      }
    }
    return shape;
  }

  /** Reading to the end is also what makes gzip check its checksum. */
  private static void requireEnd(InputStream in) throws IOException {
    if (in.read() >= 0) {
      throw new IOException("it is longer than its header says");
    }
  }
}
