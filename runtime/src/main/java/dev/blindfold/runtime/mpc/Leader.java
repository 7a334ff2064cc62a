package dev.blindfold.runtime.mpc;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.DataType;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.crypto.Identity;
import dev.blindfold.core.mpc.Query;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * The role that devices talk to. A query holds one link to the follower from start to end, and any
 * error closes that link. Thread-safe.
 */
public final class Leader implements AutoCloseable {

  /**
   * A load balancer picks a replica for each new link, so one that has just started gets its turn.
   * The other end closes a link that is idle for much longer.
   */
  private static final Duration MAX_AGE = Duration.ofSeconds(20);

  private final SharedModel model;
  private final byte[] dealersKey;
  private final Supplier<Channel> followers;
  private final Witness witness;
  private final Duration maxAge;
  private final LongSupplier nanoClock;
  private final Workspaces workspaces = new Workspaces("leader");
  private final Deque<Link> idle = new ConcurrentLinkedDeque<>();

  private record Link(Channel follower, Material material, long openedNanos) {}

  /** Connects to nothing until it is first asked. */
  public Leader(
      SharedModel model, String dealerName, Supplier<Channel> followers, Witness witness) {
    this(model, dealerName, followers, witness, MAX_AGE, System::nanoTime);
  }

  Leader(
      SharedModel model,
      String dealerName,
      Supplier<Channel> followers,
      Witness witness,
      Duration maxAge,
      LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
    this.maxAge = maxAge;
    this.model = model;
    this.dealersKey = Identity.parseServer("dealer", dealerName);
    this.followers = followers;
    this.witness = witness;
    workspaces.require(model.program.gates(model.maxBatch));
  }

  /** Fails unless the follower and the dealer both answer. */
  public void requireReady() {
    Function<Link, Boolean> ping =
        link -> {
          link.follower.write(0).flush();
          Handshake.requireAccepted(link.follower);
          return true;
        };
    boolean kept = !idle.isEmpty();
    try {
      withLink(ping);
    } catch (LinkException e) {
      if (!kept) {
        throw e;
      }
      withLink(ping);
    }
  }

  /** The replies to a batch of requests, from any number of devices. */
  public TensorData answer(TensorData requests) {
    int count = requests.shape()[0];
    if (!model.query().input().matches(requests, count)) {
      throw new BadInputException(
          "the input must be " + model.query().input() + ", not " + requests);
    }
    TensorData replies = TensorData.allocate(DataType.INT8, count, Query.replyBytes(model.outputs));
    ByteBuffer in = requests.bytes();
    ByteBuffer out = replies.bytes();
    return withLink(link -> {
      for (int from = 0; from < count; from += model.maxBatch) {
        answer(link, Math.min(model.maxBatch, count - from), in, out);
      }
      return replies;
    });
  }

  private void answer(Link link, int batch, ByteBuffer in, ByteBuffer out) {
    int inputs = model.program.inputs();
    int[] shares = new int[batch * inputs];
    link.follower.busy();
    link.follower.write(batch);
    for (int item = 0; item < batch; item++) {
      byte[] header = new byte[Query.HEADER_BYTES];
      in.get(header);
      link.follower.write(header);
      for (int i = item * inputs; i < (item + 1) * inputs; i++) {
        shares[i] = in.getShort() << 16;
      }
    }
    witness.input(shares);
    int[] answers =
        workspaces.with(
            model.program.gates(batch),
            lanes -> {
              link.follower.flush();
              Handshake.requireAccepted(link.follower);
              return model.evaluator.run(
                  new Party(lanes, link.material, link.follower, true, witness), shares);
            });
    witness.output(answers);
    for (int item = 0; item < batch; item++) {
      for (int i = item * model.outputs; i < (item + 1) * model.outputs; i++) {
        out.putInt(answers[i]);
      }
      out.put(link.follower.readBytes(Query.sealedBytes(model.outputs)));
    }
  }

  private <T> T withLink(Function<Link, T> work) {
    Link kept = idle.poll();
    while (kept != null && nanoClock.getAsLong() - kept.openedNanos > maxAge.toNanos()) {
      kept.follower.close();
      kept = idle.poll();
    }
    Channel follower = kept != null ? kept.follower : followers.get();
    try {
      follower.busy();
      Link link = kept != null ? kept : open(follower);
      T result = work.apply(link);
      follower.idle();
      idle.push(link);
      return result;
    } catch (RuntimeException | Error e) {
      follower.close();
      // Whatever broke this link has most likely broken the others.
      close();
      throw e;
    }
  }

  private Link open(Channel follower) {
    Identity.Encapsulated own = Identity.encapsulate(dealersKey);
    follower.write(Handshake.VERSION).write(model.query().sha256()).write(own.message()).flush();
    Handshake.requireAccepted(follower);
    if (Arrays.equals(follower.readBytes(Identity.BYTES), dealersKey)) {
      throw new LinkException(
          "the leader's --dealer-name is the follower's name; the dealer needs its own", false);
    }
    byte[] nonce = follower.readBytes(Handshake.NONCE_BYTES);
    if (!MessageDigest.isEqual(
        follower.readBytes(Handshake.NONCE_BYTES), Handshake.confirmation(own.secret(), nonce))) {
      throw new LinkException(
          "the dealer behind the follower is not the one that the leader's --dealer-name names",
          false);
    }
    Material material =
        new Material.Shares(Handshake.leadersSeed(own.secret(), nonce), null, witness);
    Handshake.runTrial(new Party(new Lanes(), material, follower, true, Witness.NONE));
    return new Link(follower, material, nanoClock.getAsLong());
  }

  /** Closes the links that no query holds. */
  @Override
  public void close() {
    for (Link link = idle.poll(); link != null; link = idle.poll()) {
      link.follower.close();
    }
  }
}
