package dev.blindfold.audit.attack;

import static java.util.Objects.requireNonNull;

import java.util.Map;

/** What the server saw of a run of queries. */
public record Traffic(Map<View, Words> views) {
  public Words words(View view) {
    return requireNonNull(views.get(view), view.name());
  }

  public Signal signal(View view) {
    return words(view).signal();
  }
}
