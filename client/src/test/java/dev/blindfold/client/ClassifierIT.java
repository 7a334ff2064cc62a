package dev.blindfold.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.blindfold.client.internal.pad.PadPlan;
import dev.blindfold.client.internal.pad.Step;
import dev.blindfold.core.Argmax;
import dev.blindfold.core.Backend;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Input;
import dev.blindfold.core.Json;
import dev.blindfold.core.Progress;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.Sha256;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.layer.KnownAnswers;
import dev.blindfold.core.layer.Window;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.Manifests;
import dev.blindfold.testkit.FakeServer;
import dev.blindfold.testkit.Fixtures;
import java.io.IOException;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

class ClassifierIT {
  private static final Path TABLE = Fixtures.of("table");

  private final List<Integer> batches = new ArrayList<>();

  @TempDir Path folder;

  /** A copy of a stored model with another plan. */
  private Path withPlan(Path stored, String plan) throws IOException {
    Path client = Fixtures.copy(stored, folder.resolve("model")).resolve("client");
    Files.writeString(client.resolve(PadPlan.FILE), plan);
    ObjectNode manifest =
        Json.read(client.resolve(Manifests.FILE), ObjectNode.class)
            .without(List.of("format", "checksum"));
    manifest.withObjectProperty("files").put(PadPlan.FILE, Sha256.of(plan));
    Files.write(client.resolve(Manifests.FILE), Manifests.write(manifest));
    return client;
  }

  private Backend counting(Path model, UnaryOperator<TensorData> change) {
    return (graph, input) -> {
      TensorData output = Servers.graphs(model).run(graph, input);
      if (KnownAnswers.LAYERS.containsKey(graph)) {
        return output;
      }
      batches.add(input.shape()[0]);
      return change.apply(output);
    };
  }

  private static List<Image> threeParts(Classifier classifier, Image image) {
    return new ArrayList<>(Collections.nCopies(2 * classifier.manifest().maxBatch() + 1, image));
  }

  @Test
  void aSplitBatchEndsAtAFailedCheck() {
    Backend lying =
        counting(Fixtures.TINY, output -> TensorData.allocate(output.type(), output.shape()));
    try (Classifier classifier =
        Classifier.builder(Fixtures.TINY).backend(lying).pads(PadUse.ON_THE_SPOT).open()) {
      assertThatThrownBy(
              () -> classifier.classify(threeParts(classifier, Image.read(Fixtures.TROUSER))))
          .isInstanceOf(ServerException.class)
          .hasMessageContaining("failed the check");
      assertThat(batches).containsExactly(classifier.manifest().maxBatch());
    }
  }

  /** The plan doubles the input until anything but black overflows. */
  @Test
  void aSplitBatchRunsToItsEndAfterBadValues() throws IOException {
    PadPlan tiny = PadPlan.read(ClientFolder.open(Fixtures.TINY));
    List<Step> steps = new ArrayList<>(Collections.nCopies(200, new Step.Add(0, 0, 0)));
    steps.addAll(tiny.steps());
    Path model =
        withPlan(Fixtures.TINY, Json.write(new PadPlan(tiny.values(), steps, tiny.output())));
    try (Classifier classifier =
        Classifier.builder(model)
            .backend(counting(Fixtures.TINY, output -> output))
            .pads(PadUse.ON_THE_SPOT)
            .open()) {
      List<Image> images = threeParts(classifier, new Image(1, 2, 2, new byte[4]));
      classifier.classify(images);
      List<Integer> sound = List.copyOf(batches);
      batches.clear();
      images.set(0, new Image(1, 2, 2, new byte[] {9, 9, 9, 9}));
      assertThatThrownBy(() -> classifier.classify(images))
          .hasMessageContaining("not a finite number");
      assertThat(batches).hasSize(3).isEqualTo(sound);
    }
  }

  @Test
  void aModelThatSendsNothingNeedsNoServerAndNoServerHalf() throws IOException {
    PadPlan tiny = PadPlan.read(ClientFolder.open(Fixtures.TINY));
    Window.Axis rows = new Window.Axis(2, 1, 2, 1, 1, 0);
    Window.Axis columns = new Window.Axis(2, 2, 1, 1, 1, 0);
    Path model =
        withPlan(
            Fixtures.TINY,
            Json.write(
                new PadPlan(
                    tiny.values(), List.of(new Step.MaxPool(0, 1, new Window(rows, columns))), 1)));
    SafeFiles.deleteTree(model.resolveSibling("server"));
    Endpoint down =
        Endpoint.parse("https://down.invalid")
            .withLookup(host -> {
              throw new UnknownHostException(host);
            });
    for (Classifier.Builder builder :
        List.of(Classifier.builder(model), Classifier.builder(model).server(down))) {
      try (Classifier classifier = builder.open()) {
        assertThat(classifier.classify(new Image(1, 2, 2, new byte[] {0, 0, 0, 99})).index())
            .isOne();
        assertThat(classifier.statistics().rounds()).isZero();
      }
      assertThatThrownBy(() -> builder.votes(2).open()).hasMessageContaining("votes");
    }
  }

  /** An application that has excluded the runtime. */
  static final class PureJava {
    private PureJava() {}

    public static void main(String[] args) throws IOException {
      Path state = Path.of(args[0]);
      Classifier.Builder table =
          Classifier.builder(TABLE).server(URI.create(args[1])).stateFolder(state);
      Classifier.Builder hdc = Classifier.builder(Fixtures.of("hdc"));
      print(table, Fixtures.rows().getFirst());
      print(table.pads(PadUse.STOCK_ONLY), Fixtures.rows().getFirst());
      print(table.refill(5), Fixtures.rows().getFirst());
      print(hdc, Image.read(Fixtures.TROUSER));
      print(hdc.server(URI.create(args[2])).acceptLeak(), Image.read(Fixtures.TROUSER));
    }

    private static void print(Classifier.Builder builder, Input input) {
      try (Classifier classifier = builder.open()) {
        System.out.println(classifier.classify(input).label());
      } catch (BadInputException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  @Test
  void withoutTheRuntimeOnlyAModelThatNeedsItIsRefused() throws IOException {
    PadStock.open(TABLE, folder, Progress.SILENT).make(1);
    String label =
        ClientFolder.open(TABLE).manifest().classes().get(Argmax.of(Fixtures.answers("table")[0]));
    Pattern runtime = Pattern.compile("onnxruntime|blindfold-runtime|runtime.target");
    try (FakeServer table = Servers.honest(TABLE);
        FakeServer hdc = Servers.honest(Fixtures.of("hdc"))) {
      Process process =
          Jvm.of(runtime.asPredicate().negate(), PureJava.class, folder, table.uri(), hdc.uri())
              .start();
      assertThat(
              process
                  .inputReader(UTF_8)
                  .lines()
                  .map(line -> line.contains("dev.blindfold:blindfold-runtime") ? "refused" : line))
          .containsExactly("refused", label, "refused", "refused", "Trouser");
    }
  }

  @Test
  void everyWayToABusyServerRaisesTheApisOwnException() throws IOException {
    try (ScriptedServer server =
        new ScriptedServer(
            Fixtures.TINY,
            (_, _) -> "HTTP/1.1 503 Busy\r\nRetry-After: 999\r\nContent-Length: 0\r\n\r\n")) {
      PadStock stock = PadStock.open(Fixtures.TINY, folder.resolve("state"), Progress.SILENT);
      assertThat(
              List.<Runnable>of(
                  () ->
                      Classifier.builder(Fixtures.TINY)
                          .server(server.endpoint())
                          .pads(PadUse.ON_THE_SPOT)
                          .open(),
                  () -> stock.fetch(1, server.endpoint()),
                  () -> stock.export(1, folder.resolve("file"), stock.device(), server.endpoint())))
          .allSatisfy(call ->
              assertThatThrownBy(call::run)
                  .isInstanceOf(ServerException.class)
                  .hasMessageContaining("503"));
    }
  }

  @Test
  void everyWayToAnUnusableStockRaisesTheApisOwnException() throws IOException {
    Path state = folder.resolve("state");
    PadStock stock = PadStock.open(Fixtures.TINY, state, Progress.SILENT);
    String name = stock.device();
    stock.export(1, folder.resolve("file"), name);
    Classifier.Builder builder =
        Classifier.builder(Fixtures.TINY).backend(Servers.graphs(Fixtures.TINY)).stateFolder(state);
    try (Classifier classifier = builder.open()) {
      SafeFiles.deleteTree(state.resolve("pads"));
      Files.createFile(state.resolve("pads"));
      assertThat(
              List.<Runnable>of(
                  stock::count,
                  stock::countByProvider,
                  stock::device,
                  builder::open,
                  () -> stock.make(1),
                  () -> stock.export(1, folder.resolve("other"), name),
                  () -> stock.importFrom(folder.resolve("file"), name),
                  () -> PadStock.open(Fixtures.TINY, state, Progress.SILENT),
                  () -> classifier.classify(Fixtures.TROUSER)))
          .allSatisfy(call -> assertThatThrownBy(call::run).isInstanceOf(PadStockException.class));
    }
  }
}
