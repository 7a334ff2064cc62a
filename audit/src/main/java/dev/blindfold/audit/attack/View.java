package dev.blindfold.audit.attack;

import java.util.Locale;

/** A part of a query that the server sees. */
public enum View {
  /** The first request. Whoever sees anything has this view. */
  RECEIVED("what the server receives"),
  /** A sample of every request after the first, where there are any. */
  LATER("the later requests"),
  /** The last reply. */
  COMPUTED("what the server computes");

  private final String description;

  View(String description) {
    this.description = description;
  }

  /** Its part of an attack's id. */
  String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return description;
  }
}
