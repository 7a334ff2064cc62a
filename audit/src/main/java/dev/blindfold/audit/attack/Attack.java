package dev.blindfold.audit.attack;

import java.util.List;

/** One way for a server to learn something. Every tensor that it makes is freed when it returns. */
public interface Attack extends Named {

  /** Whether the model and the observer's view have what this attack works on. */
  default boolean applies(Knowledge known) {
    return true;
  }

  /** What it cannot do without. The report says so if that is missing. */
  default List<Need> needs() {
    return List.of();
  }

  /** Whether it learns its labels from the examples alone, and so can be taught any attribute. */
  default boolean learnsAnyLabel() {
    return false;
  }

  /** Guesses at the victim's inputs from its traffic. */
  List<Guess> run(Knowledge known, Evidence victim);
}
