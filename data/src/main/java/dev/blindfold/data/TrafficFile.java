package dev.blindfold.data;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Sha256;
import dev.blindfold.core.Shapes;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * What some product's devices sent, as an .npz with a row for each query: {@code sent} and {@code
 * labels}, and optionally {@code inputs} and {@code sensitive}. Opening it checks every number, and
 * keeps none of the two large arrays.
 *
 * @param fingerprints of each query's input, by which repeats are known; all differ without inputs
 * @param notices for the user: whatever was left out
 */
public record TrafficFile(
    Path path,
    String sha256,
    Attribute labels,
    @Nullable Attribute sensitive,
    Array sent,
    @Nullable Array inputs,
    long[] fingerprints,
    List<String> notices) {
  private static final String SENT = "sent";
  private static final String LABELS = "labels";
  private static final String INPUTS = "inputs";
  private static final String SENSITIVE = "sensitive";

  /**
   * One of the two large arrays.
   *
   * @param shape of one row
   * @param least its lowest number; likewise {@code most}
   */
  public record Array(String name, int[] shape, double least, double most) {}

  private record Scanned(Array array, long[] fingerprints) {}

  /** {@code sensitive} names the attribute's array, if that is not called "sensitive". */
  public static TrafficFile open(Path path, @Nullable String sensitive) {
    try (NpzFile npz = new NpzFile(path)) {
      List<String> unread = new ArrayList<>(npz.names());
      if (!npz.has(SENT) || !npz.has(LABELS)) {
        throw new BadInputException(
            path
                + " is not recorded traffic, which has the arrays sent and labels; it holds "
                + unread.stream().limit(8).toList());
      }
      List<String> labels = npz.read(LABELS, array -> array.cells(path));
      if (labels.contains(Attribute.UNKNOWN)) {
        throw new BadInputException(
            "labels in " + path + " has no value in row " + labels.indexOf(Attribute.UNKNOWN));
      }
      Scanned sent = npz.read(SENT, array -> scan(path, SENT, array, labels.size()));
      Scanned inputs =
          npz.has(INPUTS)
              ? npz.read(INPUTS, array -> scan(path, INPUTS, array, labels.size()))
              : null;
      String attribute = sensitive == null ? SENSITIVE : sensitive;
      unread.removeAll(List.of(SENT, LABELS, INPUTS, attribute));
      return new TrafficFile(
          path,
          checksum(path),
          Attribute.ofClasses(LABELS, labels),
          sensitive == null && !npz.has(SENSITIVE)
              ? null
              : attribute(npz, attribute, labels.size()),
          sent.array(),
          inputs == null ? null : inputs.array(),
          inputs == null ? LongStream.range(0, labels.size()).toArray() : inputs.fingerprints(),
          unread.isEmpty()
              ? List.of()
              : List.of(
                  "Left out the array(s) "
                      + unread.stream().limit(8).toList()
                      + ": those that count are sent, labels, inputs and sensitive"));
    } catch (IOException e) {
      throw BadInputException.unreadable(path, e);
    }
  }

  public String name() {
    return DataFiles.name(path);
  }

  public int size() {
    return fingerprints.length;
  }

  /** Reads these different rows of an array, in the order given. */
  public float[][] rows(Array array, int[] wanted) {
    int[] places = new int[size()];
    Arrays.fill(places, -1);
    IntStream.range(0, wanted.length).forEach(place -> places[wanted[place]] = place);
    int length = Shapes.size(array.shape());
    try (NpzFile npz = new NpzFile(path)) {
      return npz.read(
          array.name(),
          elements -> {
            float[][] rows = new float[wanted.length][];
            for (int place : places) {
              ByteBuffer bytes = elements.take(length);
              if (place >= 0) {
                rows[place] = elements.floats(bytes);
              }
            }
            return rows;
          });
    } catch (IOException e) {
      throw BadInputException.unreadable(path, e);
    }
  }

  private static Attribute attribute(NpzFile npz, String name, int count) {
    return Attribute.of(name, npz.read(name, array -> array.withRows(count).cells(npz.path())));
  }

  private static Scanned scan(Path path, String name, NumericArray array, int count)
      throws IOException {
    int[] shape = Arrays.copyOfRange(array.withRows(count).shape(), 1, array.shape().length);
    int length = Shapes.size(shape);
    if (length == 0) {
      throw new IOException("its rows are empty");
    }
    ExampleSpool.requirePlausible(path, count, (double) length * array.type().bytes());
    long[] fingerprints = new long[count];
    float least = Float.POSITIVE_INFINITY;
    float most = Float.NEGATIVE_INFINITY;
    for (int row = 0; row < count; row++) {
      ByteBuffer bytes = array.take(length);
      fingerprints[row] = Example.fingerprint(bytes);
      for (float value : array.floats(bytes)) {
        if (!Float.isFinite(value)) {
          throw new IOException(
              "row "
                  + row
                  + " holds "
                  + value
                  + ", as a 32-bit float; if these are encrypted bytes, save them as uint8");
        }
        least = Math.min(least, value);
        most = Math.max(most, value);
      }
    }
    return new Scanned(new Array(name, shape, least, most), fingerprints);
  }

  private static String checksum(Path path) throws IOException {
    MessageDigest digest = Sha256.digest();
    try (InputStream in = new DigestInputStream(Files.newInputStream(path), digest)) {
      in.transferTo(OutputStream.nullOutputStream());
    }
    return HexFormat.of().formatHex(digest.digest());
  }
}
