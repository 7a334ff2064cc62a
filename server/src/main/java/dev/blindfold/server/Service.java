package dev.blindfold.server;

import dev.blindfold.core.Backend;
import dev.blindfold.core.model.GraphSpec;
import org.jspecify.annotations.Nullable;

/**
 * What a server does behind its routes: it runs plain graphs, or plays one of {@code mpc}'s roles.
 */
interface Service extends Backend, AutoCloseable {
  /** What a request may ask it to {@link #run}, by its served name. */
  @Nullable GraphSpec find(String servedName);

  /** How many runs may go on at once. */
  int slots();

  /** Raises a {@link Refusal} unless the servers behind this one answer. */
  default void requireReady() {}

  /** What serves a link from the role in front, if this is the {@code role} that it asks for. */
  default Links links(String role) {
    throw new Refusal(404, "no such role");
  }

  @Override
  void close();
}
