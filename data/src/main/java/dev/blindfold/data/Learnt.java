package dev.blindfold.data;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Sha256;
import dev.blindfold.core.model.ClientFolder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * The fingerprints of what a model was trained and validated on. They show who was in the data, so
 * they lie beside the model's two halves and in neither.
 */
public final class Learnt {
  /** For a model that was imported, or that is without its file. */
  public static final Learnt UNKNOWN = new Learnt(new long[0]);

  private final long[] sorted;

  private Learnt(long[] sorted) {
    this.sorted = sorted;
  }

  /** The name of the file for data with this checksum. */
  public static String file(String dataSha256) {
    return "learnt-" + Sha256.of(dataSha256).substring(0, 8) + ".bin";
  }

  /** The contents of that file. */
  public static byte[] bytes(Partition parts) {
    long[] fingerprints =
        Stream.concat(parts.train().stream(), parts.validation().stream())
            .mapToLong(Example::fingerprint)
            .sorted()
            .toArray();
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * fingerprints.length);
    bytes.asLongBuffer().put(fingerprints);
    return bytes.array();
  }

  public static Learnt of(ClientFolder model) {
    Path file =
        model
            .folder()
            .toAbsolutePath()
            .normalize()
            .resolveSibling(file(model.manifest().provenance().sourceSha256()));
    if (!Files.exists(file)) {
      return UNKNOWN;
    }
    try {
      ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file));
      long[] fingerprints = new long[bytes.remaining() / Long.BYTES];
      bytes.asLongBuffer().get(fingerprints);
      return new Learnt(fingerprints);
    } catch (IOException e) {
      throw BadInputException.unreadable(file, e);
    }
  }

  boolean isKnown() {
    return sorted.length > 0;
  }

  boolean contains(Example example) {
    return Arrays.binarySearch(sorted, example.fingerprint()) >= 0;
  }
}
