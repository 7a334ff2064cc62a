package dev.blindfold.runtime.mpc;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.crypto.Identity;
import dev.blindfold.core.mpc.Gate;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * The role that makes correlated randomness. It holds no model, and is told only the gates.
 * Thread-safe.
 */
public final class Dealer {
  static final int MAX_GATES = 1 << 14;

  private final Identity identity;
  private final Witness witness;
  private final Workspaces workspaces = new Workspaces("dealer");
  private final SecureRandom random = new SecureRandom();

  public Dealer(Identity identity, Witness witness) {
    this.identity = identity;
    this.witness = witness;
  }

  /** Serves one link until it ends, which it always does with a {@link LinkException}. */
  public void serve(Channel follower, IntConsumer onGates) {
    try (follower) {
      Material material = Handshake.orRefuse(follower, () -> agreeSeeds(follower));
      follower.flush();
      while (true) {
        List<Gate> gates = Handshake.orRefuse(follower, () -> readGates(follower));
        Handshake.accept(follower);
        workspaces.with(
            gates,
            lanes -> {
              Party party = new Party(lanes, material, null, false, witness);
              for (Gate gate : gates) {
                Gates.run(party, gate);
                follower.flush();
              }
              return party;
            });
        follower.flush();
        onGates.accept(gates.size());
      }
    }
  }

  private Material agreeSeeds(Channel follower) {
    Handshake.requireVersion(follower, "the follower and the dealer");
    byte[] leadersSecret = identity.decapsulate(follower.readBytes(Identity.BYTES));
    Identity.Encapsulated followers;
    try {
      followers = Identity.encapsulate(follower.readBytes(Identity.BYTES));
    } catch (BadInputException e) {
      throw new LinkException("the follower's key for this link is not valid", false);
    }
    byte[] nonce = new byte[Handshake.NONCE_BYTES];
    random.nextBytes(nonce);
    Handshake.accept(follower)
        .write(identity.publicKey())
        .write(followers.message())
        .write(nonce)
        .write(Handshake.confirmation(leadersSecret, nonce));
    return new Material.Dealt(
        Handshake.leadersSeed(leadersSecret, nonce), new Seed(followers.secret()), follower);
  }

  static void writeGates(List<Gate> gates, Channel dealer) {
    dealer.write(gates.size());
    gates.forEach(gate ->
        dealer
            .write(gate.kind().ordinal())
            .write(gate.count())
            .write(gate.top())
            .write(gate.bits()));
    dealer.flush();
  }

  private List<Gate> readGates(Channel follower) {
    List<Gate> gates = new ArrayList<>();
    Gate.Kind[] kinds = Gate.Kind.values();
    try {
      follower.idle();
      int count = follower.readCount(MAX_GATES);
      follower.busy();
      while (gates.size() < count) {
        gates.add(
            new Gate(
                kinds[follower.readCount(kinds.length - 1)],
                follower.readInt(),
                follower.readInt(),
                follower.readInt()));
      }
    } catch (BadInputException e) {
      throw new LinkException("the follower asked for a gate that does not exist", false);
    }
    workspaces.require(gates);
    return gates;
  }
}
