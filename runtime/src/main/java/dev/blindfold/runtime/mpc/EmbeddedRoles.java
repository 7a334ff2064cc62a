package dev.blindfold.runtime.mpc;

import dev.blindfold.core.GraphRuntime;
import dev.blindfold.core.LocalRoles;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.crypto.Identity;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** The three roles as threads of this process, with keys that last as long as it is open. */
public final class EmbeddedRoles implements LocalRoles {
  private final SharedModel model;
  private final Leader leader;
  private final Identity followersKey = Identity.fresh();

  public EmbeddedRoles(Function<String, byte[]> files) {
    this(files, Witness.NONE, Witness.NONE, Witness.NONE);
  }

  /** With a witness for each role. */
  public EmbeddedRoles(
      Function<String, byte[]> files, Witness ofLeader, Witness ofFollower, Witness ofDealer) {
    this(files, ofLeader, ofFollower, ofDealer, System::nanoTime);
  }

  EmbeddedRoles(
      Function<String, byte[]> files,
      Witness ofLeader,
      Witness ofFollower,
      Witness ofDealer,
      LongSupplier nanoClock) {
    // Leader and follower run each layer at the same moment.
    model = new SharedModel(files, Math.max(1, GraphRuntime.DEFAULT_THREADS / 2));
    Identity dealersKey = Identity.fresh();
    Dealer dealer = new Dealer(dealersKey, ofDealer);
    Follower follower =
        new Follower(
            model,
            followersKey,
            () -> Pipe.to("dealer", "follower", link -> dealer.serve(link, _ -> {})),
            ofFollower);
    // It keeps its link: a new one begins with a trial gate, which witnesses would take for part of
    // a query.
    leader =
        new Leader(
            model,
            dealersKey.name(),
            () -> Pipe.to("follower", "leader", link -> follower.serve(link, _ -> {})),
            ofLeader,
            Duration.ofNanos(Long.MAX_VALUE),
            nanoClock);
    leader.requireReady();
  }

  /** The most inputs that share their rounds. */
  public int maxBatch() {
    return model.maxBatch;
  }

  @Override
  public String followerName() {
    return followersKey.name();
  }

  @Override
  public TensorData run(String graph, TensorData input) {
    return leader.answer(input);
  }

  @Override
  public void close() {
    leader.close();
    model.close();
  }
}
