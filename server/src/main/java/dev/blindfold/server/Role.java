package dev.blindfold.server;

import java.nio.file.Path;

/** One of the three servers of an {@code mpc} model. Each must have an operator of its own. */
public sealed interface Role {
  /**
   * Devices talk to it. The dealer's name must come from the dealer's operator, never from the
   * follower's.
   */
  record Leader(Peer follower, String dealerName) implements Role {}

  /** Devices know it by the name of its {@link IdentityFile}. */
  record Follower(Path identity, Peer dealer) implements Role {}

  /** It holds no model. The leader knows it by the name of its {@link IdentityFile}. */
  record Dealer(Path identity) implements Role {}
}
