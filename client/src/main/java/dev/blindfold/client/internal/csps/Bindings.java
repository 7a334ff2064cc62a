package dev.blindfold.client.internal.csps;

import dev.blindfold.core.BadInputException;

/** Picks a {@link Binding}. */
public final class Bindings {
  private Bindings() {}

  /** Thread-safe. Only convolutions have a {@code projection}. */
  public static Binding of(Binding.Kind kind, boolean projection, int[] shape) {
    if (kind.convolves()) {
      return new HrrBinding(kind, projection, shape);
    }
    if (shape[1] != shape[2]) {
      throw new BadInputException(kind + " needs square images; set their size with --size");
    }
    return new Vtb(kind == Binding.Kind.IVTB, shape[0], shape[1]);
  }
}
