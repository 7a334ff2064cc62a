package dev.blindfold.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.blindfold.client.internal.pad.PadMaker;
import dev.blindfold.client.internal.pad.PadPlan;
import dev.blindfold.client.internal.stock.ClaimedPads;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Progress;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.Token;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.testkit.FakeServer;
import dev.blindfold.testkit.Fixtures;
import dev.blindfold.testkit.Mutations;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PadStockIT {
  private final Path model = Fixtures.of("pad");
  private final FakeServer server = Servers.honest(model);
  private final List<String> notices = new CopyOnWriteArrayList<>();

  @TempDir Path folder;

  @AfterEach
  void stop() {
    server.close();
  }

  private PadStock stock(String machine) {
    return PadStock.open(model, folder.resolve(machine), Progress.SILENT);
  }

  private Classifier.Builder device() {
    return Classifier.builder(model)
        .server(server.uri())
        .stateFolder(folder.resolve("device"))
        .notices(notices::add);
  }

  private Path exported(int count) {
    Path file = folder.resolve(UUID.randomUUID() + ".pads");
    stock("trusted").export(count, file, stock("device").device());
    return file;
  }

  private String maker() {
    return stock("trusted").device();
  }

  private Path blockFile() throws IOException {
    try (Stream<Path> blocks = Files.list(stock("device").folder())) {
      return blocks.findFirst().orElseThrow().resolve("pads");
    }
  }

  @Test
  void padsOfEverySourceGiveTheSameBitsAndThenRunOut() {
    stock("device").make(2);
    assertThat(stock("device").importFrom(exported(2), maker()))
        .isEqualTo(new PadStock.Received(2, stock("trusted").device()));
    try (FakeServer provider = Servers.honest(model)) {
      stock("device").fetch(2, Endpoint.of(provider.uri()));
    }
    assertThat(stock("trusted").count()).isZero();
    try (Classifier classifier = device().open()) {
      List<Prediction> answers =
          new ArrayList<>(
              classifier.classify(Collections.nCopies(5, Image.read(Fixtures.TROUSER))));
      assertThat(notices).isEmpty();
      answers.addAll(classifier.classify(Collections.nCopies(3, Image.read(Fixtures.TROUSER))));
      assertThat(answers)
          .allSatisfy(answer ->
              assertThat(answer.probabilities()).isEqualTo(answers.get(7).probabilities()));
      assertThat(classifier.statistics().stockPads()).isEqualTo(6);
      assertThat(notices).singleElement().asString().contains("on the spot");
    }
    assertThat(stock("device").folder()).isEmptyDirectory();
  }

  @Test
  void withStockOnlyAShortStockSendsNothingAndLosesNothing() {
    stock("device").make(2);
    try (Classifier classifier = device().pads(PadUse.STOCK_ONLY).open()) {
      Statistics before = classifier.statistics();
      assertThatThrownBy(
              () -> classifier.classify(Collections.nCopies(3, Image.read(Fixtures.TROUSER))))
          .isInstanceOf(PadStockException.class)
          .hasMessageContaining("too few pads");
      assertThat(classifier.statistics()).isEqualTo(before);
    }
    assertThat(stock("device").count()).isEqualTo(2);
  }

  @Test
  void padsClaimedAheadComeBackAndSpentSeedsAreWiped() throws IOException {
    stock("device").make(40);
    byte[] before = Files.readAllBytes(blockFile());
    try (Classifier classifier = device().open()) {
      IntStream.range(0, 21).forEach(i -> classifier.classify(Fixtures.TROUSER));
      assertThat(stock("device").count()).isLessThan(19);
    }
    assertThat(stock("device").count()).isEqualTo(19);
    byte[] after = Files.readAllBytes(blockFile());
    int first = 12 + ByteBuffer.wrap(before).getInt(4);
    assertThat(Arrays.copyOfRange(after, first, first + 21 * 40)).containsOnly(0);
    assertThat(
            Arrays.mismatch(
                before, first + 21 * 40, before.length, after, first + 21 * 40, after.length))
        .isEqualTo(-1);
  }

  @Test
  void onlyTheOwnerCanReadTheStockAndAnOpenOneIsRefused() throws IOException {
    stock("device").importFrom(exported(1), maker());
    Path root = folder.resolve("device/pads");
    try (Stream<Path> paths = Files.walk(root)) {
      assertThat(paths)
          .hasSizeGreaterThan(6)
          .allSatisfy(path ->
              assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                  .endsWith("------"));
    }
    Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxr-xr-x"));
    assertThatThrownBy(() -> device().open())
        .isInstanceOf(PadStockException.class)
        .hasMessageContaining("others can enter");
  }

  @Test
  void aHandOverIsRefusedTwiceElsewhereAndForAnotherModel() throws IOException {
    Path file = exported(2);
    assertThatThrownBy(() -> stock("other").importFrom(file))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("another device");
    assertThatThrownBy(() ->
            PadStock.open(Fixtures.TINY, folder.resolve("device"), Progress.SILENT)
                .importFrom(file))
        .hasMessageContaining("another model");
    assertThatThrownBy(() -> stock("device").importFrom(file, stock("other").device()))
        .hasMessageContaining("was exported by");
    assertThatThrownBy(() -> stock("trusted").export(1, file, stock("device").device()))
        .hasMessageContaining("already exists");
    stock("device").importFrom(file, stock("trusted").device());
    SafeFiles.deleteTree(stock("device").folder());
    assertThatThrownBy(() -> stock("device").importFrom(Files.copy(file, folder.resolve("copy"))))
        .hasMessageContaining("imported before");
    assertThat(stock("device").count()).isZero();
  }

  @Test
  void ofManyImportsAtOnceOneSucceeds() {
    Path file = exported(3);
    Stream.generate(() ->
            CompletableFuture.supplyAsync(
                () -> catchThrowable(() -> stock("device").importFrom(file, maker())),
                task -> new Thread(task).start()))
        .limit(8)
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(stock("device").count()).isEqualTo(3);
  }

  @Test
  void aPadIsNeverSpentAtItsProviderUnderAnyName() {
    Endpoint alias = Endpoint.of(URI.create("http://localhost:" + server.uri().getPort() + "/"));
    assertThatThrownBy(() -> device().refill(5, alias).open())
        .hasMessageContaining("never spent at the provider");
    Path file = folder.resolve("file");
    stock("trusted").export(1, file, stock("device").device(), alias);
    stock("device").importFrom(file, maker());
    stock("device").fetch(2, alias);
    assertThatThrownBy(() -> device().open())
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("never spent at the provider");
    stock("device").make(1);
    try (Classifier classifier = device().pads(PadUse.STOCK_ONLY).open()) {
      classifier.classify(Fixtures.TROUSER);
      assertThatThrownBy(() -> classifier.classify(Fixtures.TROUSER))
          .isInstanceOf(PadStockException.class);
    }
    assertThat(stock("device").countByProvider())
        .isEqualTo(Map.of("loopback:" + server.uri().getPort(), 3L));
  }

  @Test
  void aFaultyProviderIsNamedAndNothingIsStored() {
    try (FakeServer provider =
        Servers.of(
            model,
            (exchange, request, output) -> {
              output.bytes().array()[0] ^=
                  (byte) (exchange.getRequestURI().getPath().contains("layer2") ? 1 : 0);
              FakeServer.reply(exchange, request, output);
            })) {
      assertThatThrownBy(() -> stock("device").fetch(2, Endpoint.of(provider.uri())))
          .isInstanceOf(ServerException.class)
          .hasMessageContaining("provider's reply failed");
    }
    assertThat(stock("device").folder()).isEmptyDirectory();
  }

  @Test
  void theRefillKeepsAStockOnlyDeviceGoing() {
    try (FakeServer provider = Servers.honest(model);
        Classifier classifier =
            device().pads(PadUse.STOCK_ONLY).refill(6, Endpoint.of(provider.uri())).open()) {
      classifier.classify(Fixtures.TROUSER);
      for (int count : new int[] {6, 1, 6, 6}) {
        classifier.awaitPads(count, Duration.ofSeconds(30));
        classifier.classify(Collections.nCopies(count, Fixtures.TROUSER));
      }
      assertThatThrownBy(() -> classifier.awaitPads(7, Duration.ofSeconds(30)))
          .hasMessageContaining("stops at 6");
      assertThat(classifier.statistics().stockPads()).isEqualTo(20);
    }
    assertThat(notices).isEmpty();
    assertThat(stock("device").count()).isLessThanOrEqualTo(6);
  }

  @Test
  void aWaitForPadsThatDoNotComeEnds() {
    stock("device").make(1);
    try (Classifier classifier = device().open()) {
      classifier.awaitPads(1, Duration.ofMillis(1));
      assertThatThrownBy(() -> classifier.awaitPads(2, Duration.ofMillis(30)))
          .isInstanceOf(PadStockException.class)
          .hasMessageContainingAll("1 of 2", "no refill");
    }
  }

  @Test
  void anyDamageToStoredPadsIsNamedAndNeverGivesAWrongAnswer() throws IOException {
    Random random = new Random(22);
    PadStock stock = stock("device");
    ClientFolder client = ClientFolder.open(model);
    byte[] pad =
        new PadMaker(PadPlan.read(client), Servers.graphs(model)).make(1).getFirst().bytes();
    try (Classifier classifier = device().open()) {
      float[] truth = classifier.classify(Fixtures.TROUSER).probabilities();
      for (int i = 0; i < 100; i++) {
        SafeFiles.deleteTree(stock.folder());
        stock.store().add(List.of(), 1, () -> pad, () -> true);
        byte[] whole = Files.readAllBytes(blockFile());
        byte[] damaged = Mutations.ofBytes(whole, random);
        if (Arrays.equals(damaged, whole)) {
          continue;
        }
        Files.write(blockFile(), damaged);
        AtomicReference<float[]> answer = new AtomicReference<>(truth);
        Throwable failure =
            catchThrowable(() -> answer.set(classifier.classify(Fixtures.TROUSER).probabilities()));
        assertThat(answer.get()).isEqualTo(truth);
        assertThat(failure)
            .as("mutation %d", i)
            .isInstanceOf(PadStockException.class)
            .hasMessageContaining("damaged");
        assertThat(classifier.classify(Fixtures.TROUSER).probabilities()).isEqualTo(truth);
      }
    }
  }

  @Test
  void anyDamageToAHandOverIsRefusedAndTheWholeFileStillImports() throws IOException {
    Path file = exported(2);
    byte[] whole = Files.readAllBytes(file);
    Random random = new Random(23);
    PadStock stock = stock("device");
    String maker = maker();
    for (int i = 0; i < 200; i++) {
      byte[] damaged = Mutations.ofBytes(whole, random);
      if (!Arrays.equals(damaged, whole)) {
        Throwable failure =
            catchThrowable(
                () -> stock.importFrom(Files.write(folder.resolve("damaged"), damaged), maker));
        assertThat(failure).isInstanceOf(BadInputException.class);
        Mutations.assertClear(failure, i);
      }
    }
    assertThat(stock.folder()).isEmptyDirectory();
    assertThat(stock.importFrom(file, maker).count()).isEqualTo(2);
  }

  /** The name is reserved and is refused as text, so nothing is looked up or contacted. */
  @Test
  void masksAndTokensLeaveLoopbackOnlyUnderTls() {
    Endpoint plain = Endpoint.of(URI.create("http://provider.invalid"));
    assertThatThrownBy(() -> stock("device").fetch(1, plain))
        .hasMessageContaining("only over https");
    assertThatThrownBy(() -> plain.withToken(Token.of("secret")))
        .hasMessageContaining("only over https");
  }

  @Test
  void aMakerMustBeNamedOnceAndIsAcceptedOnlyByAnImportThatSucceeds() throws IOException {
    Path file = exported(1);
    Path cut = Files.write(folder.resolve("cut"), Arrays.copyOf(Files.readAllBytes(file), 1000));
    assertThatThrownBy(() -> stock("device").importFrom(cut, maker()))
        .hasMessageContaining("truncated");
    assertThatThrownBy(() -> stock("device").importFrom(file))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("--by");
    stock("device").importFrom(file, maker());
    stock("device").importFrom(exported(1));
    stock("stranger").export(1, folder.resolve("planted"), stock("device").device());
    assertThatThrownBy(() -> stock("device").importFrom(folder.resolve("planted")))
        .hasMessageContaining("has not accepted");
    assertThat(stock("device").count()).isEqualTo(2);
  }

  @Test
  void noProvidersPadIsSpentThroughATransportOfTheUsersOwn() {
    stock("device").fetch(2, Endpoint.of(server.uri()));
    Classifier.Builder own = device().backend(Servers.graphs(model)).pads(PadUse.STOCK_ONLY);
    assertThatThrownBy(own::open)
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("a transport of your own");
    stock("device").make(1);
    try (Classifier classifier = own.open()) {
      classifier.classify(Fixtures.TROUSER);
      assertThatThrownBy(() -> classifier.classify(Fixtures.TROUSER))
          .isInstanceOf(PadStockException.class);
    }
    assertThat(stock("device").count()).isEqualTo(2);
  }

  /** The lookup is the test's own, and nothing connects. */
  private static List<String> hostIds(String url, String... addresses) {
    return Endpoint.parse(url)
        .withLookup(
            _ -> Arrays.stream(addresses).map(InetAddress::ofLiteral).toArray(InetAddress[]::new))
        .hostIds();
  }

  private boolean maySpend(List<String> provider, List<String> server) {
    return new ClaimedPads(stock("device").store(), server).maySpend(provider);
  }

  @Test
  void aProviderIsRecognisedByItsNameOrAnyAddressOnAnyPort() throws IOException {
    List<String> provider = hostIds("https://provider.invalid", "203.0.113.1", "2001:db8::1");
    assertThat(maySpend(provider, hostIds("http://PROVIDER.invalid.:81", "203.0.113.2"))).isFalse();
    assertThat(
            maySpend(provider, hostIds("https://alias.invalid:444", "203.0.113.2", "203.0.113.1")))
        .isFalse();
    assertThat(maySpend(provider, hostIds("https://[2001:db8:0::1]", "2001:db8:0::1"))).isFalse();
    assertThat(maySpend(provider, hostIds("https://other.invalid", "203.0.113.2"))).isTrue();

    List<String> here = hostIds("http://localhost:81", "127.0.0.1");
    for (InetAddress own :
        NetworkInterface.networkInterfaces().flatMap(NetworkInterface::inetAddresses).toList()) {
      assertThat(maySpend(here, hostIds("https://public.invalid:81", own.getHostAddress())))
          .isFalse();
      assertThat(maySpend(here, hostIds("https://public.invalid:82", own.getHostAddress())))
          .isTrue();
    }
  }
}
