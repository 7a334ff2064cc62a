package dev.blindfold.client;

import dev.blindfold.client.internal.csps.Voting;
import dev.blindfold.core.Backend;
import dev.blindfold.core.BadInputException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a classifier's builder was told. With neither a server nor a backend, the server's half runs
 * in this process.
 */
record ClientSettings(
    @Nullable Endpoint server,
    @Nullable Backend backend,
    boolean leakAccepted,
    Duration timeout,
    Voting voting,
    @Nullable String followerName,
    Pads pads,
    Consumer<String> notices) {
  /**
   * Where pads come from.
   *
   * @param refill how many to keep in stock; 0 for no refill
   */
  record Pads(PadUse use, @Nullable Path stateFolder, int refill, @Nullable Endpoint provider) {
    Pads {
      if (refill > 0 && use == PadUse.ON_THE_SPOT) {
        throw new BadInputException("a refill is of no use when pads are only made on the spot");
      }
    }
  }

  /** Settings that only one scheme takes. Any other refuses them. */
  enum Extra {
    VOTES("votes and decoys are for csps"),
    FOLLOWER("a follower's name is for mpc");

    final String purpose;

    Extra(String purpose) {
      this.purpose = purpose;
    }
  }

  boolean has(Extra extra) {
    return switch (extra) {
      case VOTES -> voting.votes() > 1 || voting.decoys() > 0;
      case FOLLOWER -> followerName != null;
    };
  }

  boolean isEmbedded() {
    return server == null && backend == null;
  }
}
