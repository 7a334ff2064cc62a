package dev.blindfold.core.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What kind of answer a model gives. */
public enum ModelTask {
  /** One class out of several. */
  CLASSES,
  /** Any number of labels at once, each with a probability of its own. */
  LABELS,
  /** Numbers: a regression's quantities, or an embedding. */
  VALUES;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
