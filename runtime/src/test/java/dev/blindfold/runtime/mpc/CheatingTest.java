package dev.blindfold.runtime.mpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.blindfold.core.Json;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.crypto.Identity;
import dev.blindfold.core.crypto.Keystream;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.core.model.ServerFolder;
import dev.blindfold.core.mpc.Gate;
import dev.blindfold.core.mpc.Program;
import dev.blindfold.core.mpc.Query;
import dev.blindfold.testkit.Fixtures;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Each test plays a role that would read an input or an answer, but for one guard. The program only
 * passes its input through.
 */
class CheatingTest {
  private static final int INPUTS = 64;
  private static final int[] SECRET = IntStream.range(0, INPUTS).map(i -> 200 * i).toArray();

  private final SharedModel model = model(INPUTS);
  private final Identity followersKey = Identity.fresh();
  private final Identity dealersKey = Identity.fresh();
  private final Identity.Encapsulated device = Identity.encapsulate(followersKey.publicKey());
  private final SecureRandom random = new SecureRandom();
  private final Seen ofLeader = new Seen();
  private final Seen ofFollower = new Seen();
  private final Leader leader =
      leader(dealersKey.name(), follower(model, followersKey, dealersKey));

  /** The first mask of each query's first gate, and the latest share of an input. */
  private static final class Seen implements Witness {
    final List<String> masks = new CopyOnWriteArrayList<>();
    volatile int[] input = {};
    private boolean fresh;

    @Override
    public void input(int[] share) {
      input = share.clone();
      fresh = true;
    }

    @Override
    public void words(int[] words) {
      if (fresh) {
        masks.add(Arrays.toString(Arrays.copyOf(words, INPUTS)));
      }
      fresh = false;
    }
  }

  private static SharedModel model(int inputs) {
    byte[] program = Json.write(new Program(inputs, List.of(Program.INPUT_GATE))).getBytes(UTF_8);
    return new SharedModel(
        name ->
            name.equals(GraphSpec.PROGRAM) ? program : ServerFolder.open(Fixtures.TINY).graph(name),
        1);
  }

  private Follower follower(SharedModel held, Identity own, Identity dealers) {
    Dealer dealer = new Dealer(dealers, Witness.NONE);
    return new Follower(
        held,
        own,
        () -> Pipe.to("dealer", "follower", link -> dealer.serve(link, _ -> {})),
        ofFollower);
  }

  private Leader leader(String dealerName, Follower follower) {
    return new Leader(
        model,
        dealerName,
        () -> Pipe.to("follower", "leader", link -> follower.serve(link, _ -> {})),
        ofLeader);
  }

  @AfterEach
  void close() {
    leader.close();
    model.close();
  }

  private record Request(Query keys, TensorData tensor) {}

  private Request request(Identity.Encapsulated agreed, String checksum) {
    TensorData tensor = model.query().input().zeros(1);
    byte[] header = new byte[Query.HEADER_BYTES];
    random.nextBytes(header);
    System.arraycopy(agreed.message(), 0, header, 0, Identity.BYTES);
    Query keys = new Query(agreed.secret(), header, checksum);
    ByteBuffer bytes = tensor.bytes().put(header);
    byte[] mask = new byte[2 * INPUTS];
    keys.mask(mask, 0, INPUTS);
    bytes.put(header.length, mask);
    Arrays.stream(SECRET)
        .forEach(x -> bytes.putShort((short) (bytes.getShort(bytes.position()) + x)));
    return new Request(keys, tensor);
  }

  private Request request() {
    return request(device, model.query().sha256());
  }

  private static byte[] sealed(TensorData reply) {
    return Arrays.copyOfRange(
        reply.bytes().array(), Integer.BYTES * INPUTS, Query.replyBytes(INPUTS));
  }

  private static Optional<int[]> answer(Query keys, TensorData reply) {
    return keys.open(sealed(reply))
        .map(share -> ByteBuffer.wrap(share).order(ByteOrder.LITTLE_ENDIAN))
        .map(share ->
            IntStream.range(0, INPUTS)
                .map(i -> share.getInt() + reply.bytes().getInt(Integer.BYTES * i))
                .toArray());
  }

  @Test
  void honestRolesGiveTheAnswer() {
    Request request = request();
    assertThat(answer(request.keys, leader.answer(request.tensor)).orElseThrow()).isEqualTo(SECRET);
  }

  @Test
  void aLeaderThatPlaysTheFollowerTooGetsNoMaskAndCannotSeal() {
    Request request = request();
    try (Leader both = leader(dealersKey.name(), follower(model, Identity.fresh(), dealersKey))) {
      assertThat(answer(request.keys, both.answer(request.tensor))).isEmpty();
    }
    assertThat(
            IntStream.range(0, INPUTS)
                .filter(i -> (ofLeader.input[i] + ofFollower.input[i]) >>> 16 == SECRET[i])
                .count())
        .isLessThan(3);
  }

  @Test
  void aLeaderThatNamesItselfAsTheRecipientGetsNoise() {
    Request own = request(Identity.encapsulate(followersKey.publicKey()), model.query().sha256());
    TensorData forged = request().tensor;
    forged.bytes().put(0, own.tensor.bytes(), 0, Query.HEADER_BYTES);
    int[] read = answer(own.keys, leader.answer(forged)).orElseThrow();
    assertThat(IntStream.range(0, INPUTS).filter(i -> i > 0 && read[i] == SECRET[i]).count())
        .isLessThan(3);
  }

  @Test
  void aMaskIsForOneNonceOneModelAndOneUse() {
    byte[] header = new byte[Query.HEADER_BYTES];
    byte[] other = header.clone();
    other[Query.HEADER_BYTES - 1] = 1;
    Query query = new Query(device.secret(), header, "a");
    assertThat(
            Stream.of(
                    query,
                    new Query(device.secret(), other, "a"),
                    new Query(device.secret(), header, "b"))
                .map(keys -> {
                  byte[] mask = new byte[2 * INPUTS];
                  keys.mask(mask, 0, INPUTS);
                  return HexFormat.of().formatHex(mask);
                }))
        .doesNotHaveDuplicates();

    Request stray = request(device, "another model");
    assertThat(answer(stray.keys, leader.answer(stray.tensor))).isEmpty();
  }

  /** Under one key and nonce, two sealed shares would give away their xor. */
  @Test
  void aReplayIsSealedUnderANewNonce() {
    Request request = request();
    assertThat(
            Stream.generate(
                    () -> HexFormat.of().formatHex(sealed(leader.answer(request.tensor)), 0, 12))
                .limit(5))
        .doesNotHaveDuplicates();
  }

  @Test
  void aFollowerThatPlaysTheDealerIsRefusedBeforeAnyInput() {
    try (Leader fooled =
        leader(dealersKey.name(), follower(model, followersKey, Identity.fresh()))) {
      assertThatThrownBy(() -> fooled.answer(request().tensor))
          .hasMessageContaining("--dealer-name")
          .hasMessageNotContaining("bf1");
    }
    assertThat(ofLeader.input).isEmpty();
  }

  @Test
  void noMaterialServesTwiceOnOneLinkOrOnTwo() {
    Request request = request();
    for (int i = 0; i < 6; i++) {
      leader.answer(request.tensor);
      if (i % 2 == 1) {
        leader.close();
      }
    }
    assertThat(Stream.concat(ofLeader.masks.stream(), ofFollower.masks.stream()))
        .hasSize(12)
        .doesNotHaveDuplicates();
  }

  /**
   * Corrections for the same leader's seed and another follower's would give the leader's shares
   * away.
   */
  @Test
  void aFollowerThatReplaysTheLeadersHelloGetsAnotherSeed() {
    byte[] hello = Identity.encapsulate(dealersKey.publicKey()).message();
    byte[] once = Identity.fresh().publicKey();
    Dealer dealer = new Dealer(dealersKey, Witness.NONE);
    assertThat(
            Stream.generate(
                    () -> {
                      try (Channel link =
                          Pipe.to("dealer", "follower", far -> dealer.serve(far, _ -> {}))) {
                        link.write(Handshake.VERSION).write(hello).write(once).flush();
                        Handshake.requireAccepted(link);
                        link.readBytes(Identity.BYTES);
                        return Stream.generate(() ->
                                HexFormat.of().formatHex(link.readBytes(Handshake.NONCE_BYTES)))
                            .limit(3)
                            .toList();
                      }
                    })
                .limit(3)
                .flatMap(List::stream))
        .doesNotHaveDuplicates();
  }

  /**
   * A correction is a small number less a word of the leader's stream. A follower that asks for a
   * smaller gate than the leader runs moves those words onto the leader's mask.
   */
  @Test
  void aFollowerThatAsksForOtherGatesLearnsNothingOfTheLeadersMask() {
    byte[] secret = Keystream.newSeed(random);
    Seed asLeaderRuns = new Seed(secret);
    Seed asDealerDeals = new Seed(secret);
    asLeaderRuns.start(new Gate(Gate.Kind.CLAMP, 4096, 22, 14));
    asDealerDeals.start(new Gate(Gate.Kind.CLAMP, 64, 22, 14));
    Set<Integer> mask =
        Arrays.stream(asLeaderRuns.fill(new int[4096], 4096)).boxed().collect(Collectors.toSet());
    assertThat(Arrays.stream(asDealerDeals.fill(new int[512], 512)).filter(mask::contains).count())
        .isLessThan(3);
  }

  @Test
  void twoRolesWithOneNameAreRefused() {
    try (Leader shared = leader(dealersKey.name(), follower(model, dealersKey, dealersKey));
        Leader misnamed = leader(followersKey.name(), follower(model, followersKey, dealersKey))) {
      assertThatThrownBy(shared::requireReady).hasMessageContaining("same identity");
      assertThatThrownBy(misnamed::requireReady).hasMessageContaining("is the follower's name");
    }
  }

  @Test
  void anotherModelIsRefusedBeforeAnyInput() {
    try (SharedModel other = model(INPUTS + 1);
        Leader mixed = leader(dealersKey.name(), follower(other, followersKey, dealersKey))) {
      assertThatThrownBy(() -> mixed.answer(request().tensor))
          .hasMessageContaining("different models");
    }
    assertThat(ofLeader.input).isEmpty();
  }

  @Test
  void aHeaderThatIsNoKeyCostsTheOthersInItsBatchNothing() {
    Request request = request();
    TensorData batch = model.query().input().zeros(2);
    batch.bytes().put(request.tensor.bytes());
    assertThat(answer(request.keys, leader.answer(batch)).orElseThrow()).isEqualTo(SECRET);
  }

  /**
   * A follower can open a link of its own and know both of its seeds. If the spare bits of a row
   * held what the dealer's arrays held before, it would read another link's masks.
   */
  @Test
  void aLinkSendsTheSameWhateverItsArraysServedBefore() {
    Lanes used = new Lanes();
    dealt(used, 1, new Gate(Gate.Kind.CLAMP, 4096, 22, 14));
    for (Gate gate :
        List.of(
            new Gate(Gate.Kind.CLAMP, 33, 16, 16),
            new Gate(Gate.Kind.POSITIVE_PART, 1, 31, Gate.COMPARED_BITS))) {
      assertThat(dealt(used, 2, gate)).isEqualTo(dealt(new Lanes(), 2, gate));
    }
  }

  private static byte[] dealt(Lanes lanes, int link, Gate gate) {
    ByteArrayOutputStream sent = new ByteArrayOutputStream();
    Channel follower = new Channel("the follower", InputStream.nullInputStream(), sent, () -> {});
    Material material =
        new Material.Dealt(
            new Seed(Arrays.copyOf(new byte[] {(byte) link}, 32)),
            new Seed(new byte[32]),
            follower);
    Gates.run(new Party(lanes, material, null, false, Witness.NONE), gate, new int[0]);
    follower.flush();
    return sent.toByteArray();
  }

  @Test
  void aFollowerThatStallsLosesItsLink() {
    try (Leader waiting =
        new Leader(
            model,
            dealersKey.name(),
            () -> Pipe.to("follower", "leader", _ -> {}).within(Duration.ofMillis(1)),
            Witness.NONE)) {
      assertThatThrownBy(waiting::requireReady).hasMessageContaining("--timeout");
    }
  }
}
