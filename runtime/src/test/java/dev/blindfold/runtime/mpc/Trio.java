package dev.blindfold.runtime.mpc;

import dev.blindfold.core.mpc.Gate;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The three roles' gates on three threads, with seeds that a test picks. */
final class Trio implements AutoCloseable {
  final MeteredLink peerLink = new MeteredLink();
  final MeteredLink dealerLink = new MeteredLink();
  final Party leader;
  final Party follower;
  final Party dealer;
  final Channel corrections;

  Trio(Random random, Witness ofLeader, Witness ofFollower) {
    byte[] leaders = new byte[32];
    byte[] followers = new byte[32];
    random.nextBytes(leaders);
    random.nextBytes(followers);
    corrections = dealerLink.near;
    leader =
        new Party(
            new Lanes(),
            new Material.Shares(new Seed(leaders), null, ofLeader),
            peerLink.near,
            true,
            ofLeader);
    follower =
        new Party(
            new Lanes(),
            new Material.Shares(new Seed(followers), dealerLink.far, ofFollower),
            peerLink.far,
            false,
            ofFollower);
    dealer =
        new Party(
            new Lanes(),
            new Material.Dealt(new Seed(leaders), new Seed(followers), corrections),
            null,
            false,
            Witness.NONE);
  }

  /** The gate's result for values that are shared at random. A spline's table is public. */
  int[] run(Gate gate, int[] values, Random random, int[]... more) {
    int[][] first = Stream.concat(Stream.of(values), Arrays.stream(more)).toArray(int[][]::new);
    int[][] second = first.clone();
    for (int at = 0; at < (gate.kind() == Gate.Kind.SPLINE ? 1 : first.length); at++) {
      int[] whole = first[at];
      int[] share = random.ints(whole.length).toArray();
      first[at] = share;
      second[at] = IntStream.range(0, whole.length).map(i -> whole[i] - share[i]).toArray();
    }
    CompletableFuture<Void> dealt =
        CompletableFuture.runAsync(
            () -> {
              Gates.run(dealer, gate);
              corrections.flush();
            },
            Thread::startVirtualThread);
    CompletableFuture<int[]> other =
        CompletableFuture.supplyAsync(
            () -> Gates.run(follower, gate, second), Thread::startVirtualThread);
    int[] own = Gates.run(leader, gate, first);
    dealt.join();
    return IntStream.range(0, values.length).map(i -> own[i] + other.join()[i]).toArray();
  }

  @Override
  public void close() {
    peerLink.close();
    dealerLink.close();
  }
}
