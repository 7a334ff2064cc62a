package dev.blindfold.client;

import static java.util.Objects.requireNonNull;

import dev.blindfold.client.internal.Protocol;
import dev.blindfold.client.internal.mpc.MpcProtocol;
import dev.blindfold.core.Backend;
import dev.blindfold.core.BadInputException;

/**
 * Connects the mpc protocol to its leader. After a passing fault it starts a whole new query, with
 * new masks.
 */
record MpcWiring(Session session, Protocol once) implements Protocol {
  static Protocol open(Session session) {
    ClientSettings settings = session.settings();
    if (settings.isEmbedded() == (settings.followerName() != null)) {
      throw new BadInputException(
          settings.isEmbedded()
              ? "a follower's name goes with a server; without one, all three roles run in this"
                  + " process"
              : "nothing was sent, because mpc needs the follower's name: get it from the"
                  + " follower's operator, and give it with --follower-name (followerName in"
                  + " Java)");
    }
    if (settings.server() != null) {
      // The follower has the mask, so it must not be able to read the request.
      settings.server().requirePrivate("an mpc query");
    }
    Backend leader = session.serverOnce(ClientSettings.Extra.FOLLOWER);
    return new MpcWiring(
        session, new MpcProtocol(session.folder(), requireNonNull(session.followerName()), leader));
  }

  @Override
  public int maxBatch() {
    return once.maxBatch();
  }

  @Override
  public float[][] classify(float[][] inputs) {
    return session.retrying(() -> once.classify(inputs));
  }
}
