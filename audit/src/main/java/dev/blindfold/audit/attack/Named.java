package dev.blindfold.audit.attack;

/** What an attack is called. */
public interface Named {
  /** For scripts, such as {@code linear-decoder}. It never changes. */
  String id();

  /** For people. */
  String title();
}
