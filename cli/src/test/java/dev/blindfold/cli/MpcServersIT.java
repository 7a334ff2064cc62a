package dev.blindfold.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.blindfold.client.Classifier;
import dev.blindfold.client.Statistics;
import dev.blindfold.compile.onnx.GraphBuilder;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Token;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.server.IdentityFile;
import dev.blindfold.server.InferenceServer;
import dev.blindfold.server.Peer;
import dev.blindfold.server.Role;
import dev.blindfold.testkit.Fixtures;
import dev.blindfold.testkit.RawHttp;
import dev.blindfold.testkit.Relay;
import dev.blindfold.testkit.TlsFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A device and mpc's three servers, with each link through a relay that counts and can cut. */
class MpcServersIT {
  private static final Image GREY = new Image(1, 2, 2, new byte[] {10, 100, -56, 20});

  @TempDir static Path folder;
  private static Path model;
  private static String dealerName;
  private static String followerName;

  private final Deque<AutoCloseable> open = new ArrayDeque<>();

  @BeforeAll
  static void make() throws IOException {
    model = imported(WarmUp.tinyNetwork("Relu"), "model");
    dealerName = Run.of("identity", folder.resolve("dealer")).out().strip();
    followerName = Run.of("identity", folder.resolve("follower")).out().strip();
  }

  private static Path imported(byte[] onnx, String name) throws IOException {
    Run.of(
            "import",
            Files.write(folder.resolve(name + ".onnx"), onnx),
            "--scheme",
            "mpc",
            "--out",
            folder.resolve(name),
            "--json")
        .json();
    return folder.resolve(name);
  }

  @AfterEach
  void stop() throws Exception {
    for (AutoCloseable one : open) {
      one.close();
    }
  }

  private <T extends AutoCloseable> T kept(T one) {
    open.push(one);
    return one;
  }

  private InferenceServer.Builder server(Role role, Path... models) {
    return InferenceServer.builder(List.of(models)).role(role).port(0).log(_ -> {});
  }

  private InferenceServer.Builder dealer() {
    return server(new Role.Dealer(folder.resolve("dealer")));
  }

  private InferenceServer.Builder follower(Peer dealer, Path held) {
    return server(new Role.Follower(folder.resolve("follower"), dealer), held);
  }

  private InferenceServer.Builder leader(Peer follower, Path held) {
    return server(new Role.Leader(follower, dealerName), held);
  }

  private static Peer at(URI address) {
    return new Peer(address, null, null);
  }

  private Relay relayed(InferenceServer.Builder server) throws IOException {
    return kept(new Relay(kept(server.start()).uri()));
  }

  /** In front of the leader, the follower and the dealer. */
  private List<Relay> chain(Path held) throws IOException {
    Relay dealer = relayed(dealer());
    Relay follower = relayed(follower(at(dealer.uri()), held));
    return List.of(relayed(leader(at(follower.uri()), held)), follower, dealer);
  }

  private Classifier device(Path held, URI leader) {
    return kept(Classifier.builder(held).server(leader).followerName(followerName).open());
  }

  /**
   * The client retries a transient error until its timeout, so that starts short. It grows if the
   * machine is too slow for the leader to answer even once.
   */
  private static Run predict(URI leader, String name) {
    Deployment.Access access = new Deployment.Access(leader, name);
    for (int timeoutSeconds = 1; ; timeoutSeconds *= 4) {
      Run run =
          Servers.run(access, "predict", model, Fixtures.TROUSER, "--timeout", timeoutSeconds);
      if (!run.err().contains("did not answer within") || timeoutSeconds > 60) {
        return run;
      }
    }
  }

  private static int health(URI server) throws IOException {
    return RawHttp.once(server, "GET /v2/health/ready", "", new byte[0]).status();
  }

  @Test
  void sizesAndRoundsAreTheSameForAnyInput() throws IOException {

    List<Relay> relays = chain(model);
    Classifier device = device(model, relays.getFirst().uri());
    byte[] white = new byte[4];
    byte[] noise = new byte[4];
    Arrays.fill(white, (byte) -1);
    new Random(60).nextBytes(noise);
    Set<List<Long>> traffic = new HashSet<>();
    for (byte[] pixels : List.of(new byte[4], white, noise)) {
      relays.forEach(Relay::takeCounts);
      Statistics before = device.statistics();
      device.classify(new Image(1, 2, 2, pixels));
      assertThat(device.statistics().since(before).rounds()).isOne();
      traffic.add(relays.stream().flatMap(relay -> relay.takeCounts().stream()).toList());
    }
    assertThat(traffic)
        .singleElement()
        .satisfies(counts -> assertThat(counts.getFirst()).isBetween(2 * 4L, 2 * 4L + 1000));
  }

  /** A cut link is all that the others see of a role that is killed. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void aRoleThatDiesInMidQueryCostsARetryWithNewMasks(int role) throws IOException {
    List<Relay> relays = chain(model);
    Classifier device = device(model, relays.getFirst().uri());
    relays.get(role).takeCounts();
    float[] truth = device.classify(GREY).probabilities();
    long length = relays.get(role).takeCounts().getLast();
    for (long cut = 0; cut < length; cut += length / 12) {
      relays.get(role).cutAfter(cut);
      relays.getFirst().takeSent();
      assertThat(device.classify(GREY).probabilities()).containsExactly(truth, within(2e-3f));
      assertThat(
              Pattern.compile("(?s)binary_data_output\":true}}(.{56})")
                  .matcher(relays.getFirst().takeSent())
                  .results()
                  .map(request -> request.group(1)))
          .hasSize(2)
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void rolesStartInAnyOrderAndAMissingOneIsNamed() throws IOException {
    Relay toDealer = kept(new Relay(null));
    Relay toFollower = kept(new Relay(null));
    URI leader = kept(leader(at(toFollower.uri()), model).start()).uri();
    assertThat(health(leader)).isEqualTo(503);
    predict(leader, followerName).assertFails(1, "cannot reach the follower");

    toFollower.leadTo(kept(follower(at(toDealer.uri()), model).start()).uri());
    predict(leader, followerName).assertFails(1, "cannot reach the dealer");
    assertThat(health(toFollower.uri())).isEqualTo(503);

    toDealer.leadTo(kept(dealer().start()).uri());
    assertThat(device(model, leader).classify(GREY).label()).isEqualTo("1");
    assertThat(health(leader)).isEqualTo(200);
    assertThat(RawHttp.once(toFollower.uri(), "GET /metrics", "", new byte[0]).text())
        .contains("blindfold_items_total");
  }

  @Test
  void aWrongNameModelOrRoleIsNamedAndNoNameIsGivenAway() throws IOException {
    List<Relay> relays = chain(model);
    URI leader = relays.getFirst().uri();
    Run wrong = predict(leader, dealerName);
    wrong.assertFails(1, "--follower-name");
    assertThat(wrong.err()).doesNotContain(followerName);
    predict(leader, null).assertFails(2, "nothing was sent", "--follower-name");
    predict(leader, followerName.replaceFirst(".$", "x")).assertFails(2, "mistyped");
    predict(relays.get(1).uri(), followerName).assertFails(1, "a device talks to the leader");
    predict(kept(leader(at(relays.get(2).uri()), model).start()).uri(), followerName)
        .assertFails(1, "is not a follower");
    predict(
            kept(server(
                        new Role.Leader(
                            at(relays.get(1).uri()), IdentityFile.name(folder.resolve("other"))),
                        model)
                    .start())
                .uri(),
            followerName)
        .assertFails(1, "--dealer-name");

    Path other = imported(WarmUp.tinyNetwork("Identity"), "other-model");
    predict(kept(leader(at(relays.get(1).uri()), other).start()).uri(), followerName)
        .assertFails(1, "does not hold this model");
    URI mixed = kept(follower(at(relays.get(2).uri()), other).start()).uri();
    predict(kept(leader(at(mixed), model).start()).uri(), followerName)
        .assertFails(1, "different models");
  }

  @Test
  void badUsage() {
    Run.of("serve", model).assertFails(2, "--role");
    Run.of("serve", model, "--role", "leader").assertFails(2, "--follower URL");
    Run.of("serve", model, "--role", "dealer", "--identity", folder.resolve("dealer"))
        .assertFails(2, "holds no model");
    Run.of("serve", "--role", "dealer", "--identity", Fixtures.TROUSER)
        .assertFails(2, "not an identity");
    Run.of("serve", Fixtures.TINY, "--dealer-name", dealerName).assertFails(2, "--role leader");
    Run.of("predict", Fixtures.TINY, Fixtures.TROUSER, "--follower-name", followerName)
        .assertFails(2, "is for mpc");
  }

  @Test
  void anIdentityIsMadeOnceAndOnlyItsOwnerCanReadIt() throws IOException {
    assertThat(Run.of("identity", folder.resolve("dealer")).out().strip())
        .isEqualTo(dealerName)
        .isNotEqualTo(followerName);
    assertThat(
            PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("dealer"))))
        .isEqualTo("rw-------");
  }

  /** The name is reserved and is refused as text, so nothing is looked up or contacted. */
  @Test
  void noLinkLeavesLoopbackWithoutTls() {
    URI plain = URI.create("http://elsewhere.invalid");
    assertThatThrownBy(() -> at(plain)).hasMessageContaining("only over https");
    predict(plain, followerName).assertFails(2, "only over https");
  }

  @Test
  void eachLinkHasItsOwnTrustAndToken() throws Exception {
    TlsFiles dealers = TlsFiles.create(folder.resolve("d"), "EC", true);
    TlsFiles followers = TlsFiles.create(folder.resolve("f"), "EC", true);
    URI dealer =
        kept(dealer()
                .tls(dealers.certificate(), dealers.key())
                .token(Token.read(dealers.token()))
                .start())
            .uri();
    URI follower =
        kept(follower(new Peer(dealer, dealers.certificate(), Token.read(dealers.token())), model)
                .tls(followers.certificate(), followers.key())
                .token(Token.read(followers.token()))
                .start())
            .uri();
    BiFunction<TlsFiles, TlsFiles, Run> through =
        (trusted, bearer) ->
            predict(
                kept(leader(
                            new Peer(follower, trusted.certificate(), Token.read(bearer.token())),
                            model)
                        .start())
                    .uri(),
                followerName);

    through.apply(dealers, followers).assertFails(1, "certificate", "--follower-ca");
    through.apply(followers, dealers).assertFails(1, "refuses the token");
    assertThat(
            device(
                    model,
                    kept(leader(
                                new Peer(
                                    follower,
                                    followers.certificate(),
                                    Token.read(followers.token())),
                                model)
                            .start())
                        .uri())
                .classify(GREY)
                .label())
        .isEqualTo("1");
  }

  /** Both sides send 6 MB before they read, which no socket's buffers hold. */
  @Test
  @Timeout(600)
  void aLargeLayerDoesNotDeadlock() throws IOException {
    GraphBuilder onnx = new GraphBuilder();
    String mean =
        onnx.node("GlobalAveragePool", onnx.input(GraphSpec.INPUT, DataType.FP32, 1, 3, 700, 700));
    Path large = imported(onnx.build(mean, DataType.FP32, 1, 3, 1, 1).toByteArray(), "large");
    try (Servers servers = new Servers(large);
        Classifier device = servers.access.set(Classifier.builder(large)).open()) {
      assertThat(device.classify(new Image(3, 1, 1, new byte[] {0, 0, -1})).label()).isEqualTo("2");
    }
  }
}
