package dev.blindfold.client.internal.pad;

/** The mask r for each offloaded layer of one input, and W r. It must be spent only once. */
public interface Pad {
  /** Writes r as little-endian words. */
  void mask(int layer, byte[] out, int offset, int length);

  /** Writes W r to the start of {@code out}. */
  void product(int layer, int[] out);

  /** After a failed check: raises the right error if this pad, and not the server, is at fault. */
  default void requireIntact() {}

  /** Called once, when its query is over. */
  default void release() {}
}
