package dev.blindfold.data;

import dev.blindfold.core.Input;
import dev.blindfold.core.Sha256;
import dev.blindfold.core.image.Image;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * One labelled image or row.
 *
 * @param label an index into its data set's classes
 * @param fingerprint a hash of its contents, by which a model knows it again
 * @param source gives the input, reading it from disk if need be
 */
public record Example(int label, long fingerprint, Supplier<? extends Input> source) {

  static long fingerprint(byte[] content) {
    return fingerprint(ByteBuffer.wrap(content));
  }

  static long fingerprint(ByteBuffer content) {
    MessageDigest digest = Sha256.digest();
    digest.update(content.duplicate());
    return ByteBuffer.wrap(digest.digest()).getLong();
  }

  /** How many of {@code examples} have the contents of one of {@code others}. */
  static int copies(List<Example> examples, List<Example> others) {
    Set<Long> known = others.stream().map(Example::fingerprint).collect(Collectors.toSet());
    return (int) examples.stream().filter(example -> known.contains(example.fingerprint)).count();
  }

  Example labelled(int newLabel) {
    return new Example(newLabel, fingerprint, source);
  }

  public Input input() {
    return source.get();
  }

  /** The input, for data that is not a table. */
  public Image image() {
    return (Image) input();
  }
}
