package dev.blindfold.runtime.mpc;

import dev.blindfold.core.TensorData;
import dev.blindfold.core.crypto.Identity;
import dev.blindfold.core.mpc.Gate;
import dev.blindfold.core.mpc.Query;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The role that holds the share which the leader never sees, and seals its share of each answer for
 * the device. Thread-safe.
 */
public final class Follower {
  /**
   * A device agrees one secret for all of its queries, since agreeing costs more than a small
   * query.
   */
  private static final int REMEMBERED_DEVICES = 10_000;

  private final SharedModel model;
  private final Identity identity;
  private final byte[] publicKey;
  private final Supplier<Channel> dealers;
  private final Witness witness;
  private final Workspaces workspaces = new Workspaces("follower");
  private final SecureRandom random = new SecureRandom();
  private final Map<ByteBuffer, byte[]> secrets = new ConcurrentHashMap<>();

  /** Each link from a leader gets its own link from {@code dealers}. */
  public Follower(
      SharedModel model, Identity identity, Supplier<Channel> dealers, Witness witness) {
    this.model = model;
    this.identity = identity;
    this.publicKey = identity.publicKey();
    this.dealers = dealers;
    this.witness = witness;
    workspaces.require(model.program.gates(model.maxBatch));
  }

  /** What the dealer answers: this side's seed, and the words for the leader. */
  private record Greeting(Seed seed, byte[] forLeader) {}

  /** Fails unless the dealer answers. */
  public void requireReady() {
    try (Channel dealer = dealers.get()) {
      greet(dealer, Identity.fresh().publicKey());
    }
  }

  /** Serves one link until it ends, which it always does with a {@link LinkException}. */
  public void serve(Channel leader, IntConsumer onInputs) {
    try (leader) {
      byte[] forDealer = Handshake.orRefuse(leader, () -> readHello(leader));
      try (Channel dealer = Handshake.orRefuse(leader, dealers)) {
        Greeting greeting = Handshake.orRefuse(leader, () -> greet(dealer, forDealer));
        Handshake.accept(leader).write(publicKey).write(greeting.forLeader).flush();
        Material material = new Material.Shares(greeting.seed, dealer, witness);
        order(Handshake.TRIAL, dealer);
        Handshake.runTrial(new Party(new Lanes(), material, leader, false, Witness.NONE));
        while (true) {
          onInputs.accept(answer(leader, dealer, material));
        }
      }
    }
  }

  private byte[] readHello(Channel leader) {
    Handshake.requireVersion(leader, "the leader and the follower");
    String checksum = leader.readText();
    byte[] forDealer = leader.readBytes(Identity.BYTES);
    if (!checksum.equals(model.query().sha256())) {
      throw new LinkException("the leader and the follower hold different models", false);
    }
    return forDealer;
  }

  private Greeting greet(Channel dealer, byte[] fromLeader) {
    Identity once = Identity.fresh();
    dealer.write(Handshake.VERSION).write(fromLeader).write(once.publicKey()).flush();
    Handshake.requireAccepted(dealer);
    if (Arrays.equals(dealer.readBytes(Identity.BYTES), publicKey)) {
      throw new LinkException(
          "the follower and the dealer have the same identity; each needs its own", false);
    }
    return new Greeting(
        new Seed(once.decapsulate(dealer.readBytes(Identity.BYTES))),
        dealer.readBytes(2 * Handshake.NONCE_BYTES));
  }

  private static boolean order(List<Gate> gates, Channel dealer) {
    Dealer.writeGates(gates, dealer);
    Handshake.requireAccepted(dealer);
    return true;
  }

  /** One batch; an empty one only asks whether the chain is whole. */
  private int answer(Channel leader, Channel dealer, Material material) {
    leader.idle();
    dealer.idle();
    int batch = leader.readCount(model.maxBatch);
    leader.busy();
    dealer.busy();
    List<byte[]> headers =
        Stream.generate(() -> leader.readBytes(Query.HEADER_BYTES)).limit(batch).toList();
    List<Gate> gates = batch == 0 ? List.of() : model.program.gates(batch);
    return workspaces.with(
        gates,
        lanes -> {
          Handshake.orRefuse(leader, () -> order(gates, dealer));
          Handshake.accept(leader);
          if (batch > 0) {
            List<Query> queries = headers.stream().map(this::query).toList();
            int[] shares = inputShares(queries);
            witness.input(shares);
            int[] answers =
                model.evaluator.run(new Party(lanes, material, leader, false, witness), shares);
            witness.output(answers);
            for (int item = 0; item < batch; item++) {
              int[] share =
                  Arrays.copyOfRange(answers, item * model.outputs, (item + 1) * model.outputs);
              leader.write(
                  queries
                      .get(item)
                      .seal(
                          TensorData.ofInts(new int[] {share.length}, share).bytes().array(),
                          random));
            }
          }
          leader.flush();
          return batch;
        });
  }

  private Query query(byte[] header) {
    if (secrets.size() >= REMEMBERED_DEVICES) {
      secrets.clear();
    }
    byte[] message = Arrays.copyOf(header, Identity.BYTES);
    return new Query(
        secrets.computeIfAbsent(ByteBuffer.wrap(message), _ -> identity.decapsulate(message)),
        header,
        model.query().sha256());
  }

  private int[] inputShares(List<Query> queries) {
    int inputs = model.program.inputs();
    int[] shares = new int[queries.size() * inputs];
    ByteBuffer mask = ByteBuffer.allocate(Short.BYTES * inputs).order(ByteOrder.LITTLE_ENDIAN);
    for (int item = 0; item < queries.size(); item++) {
      queries.get(item).mask(mask.array(), 0, inputs);
      for (int i = 0; i < inputs; i++) {
        shares[item * inputs + i] = -mask.getShort(Short.BYTES * i) << 16;
      }
    }
    return shares;
  }
}
