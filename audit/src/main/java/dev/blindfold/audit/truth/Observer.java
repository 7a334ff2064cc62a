package dev.blindfold.audit.truth;

import dev.blindfold.audit.attack.View;
import dev.blindfold.audit.attack.Words;
import java.util.Map;

/**
 * One party that the device does not trust, and what it saw of the latest query. Each is attacked
 * apart from the others.
 */
public interface Observer {
  /** As it stands in a sentence, such as "the server". */
  String name();

  /**
   * Whether the scheme does not claim to hide anything from it, as from two roles that collude. The
   * attackers must then read both labels and inputs from its view, or the audit is inconclusive;
   * what they read counts towards no leak.
   */
  default boolean isControl() {
    return false;
  }

  /**
   * One input's part of the query: views of one row each, with the same type and shape in every
   * query; none if nothing was sent.
   */
  Map<View, Words> views(int item);

  /** How long it waited for each message of the whole query. */
  long[] gapNanos();
}
