package dev.blindfold.client.internal.pad;

import java.util.List;

/** Where a query gets its pads. */
@FunctionalInterface
public interface PadSource {
  /** Pads that nobody has been given before, or will be again. */
  List<Pad> take(int count);
}
