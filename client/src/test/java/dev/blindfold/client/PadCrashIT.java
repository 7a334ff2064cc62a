package dev.blindfold.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.blindfold.core.Progress;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.layer.IntegerLayer;
import dev.blindfold.core.layer.KnownAnswers;
import dev.blindfold.testkit.FakeServer;
import dev.blindfold.testkit.Fixtures;
import dev.blindfold.testkit.TestBudget;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No pad is spent twice, whatever happens to the processes that share a stock. */
class PadCrashIT {

  private static final int ROUNDS = TestBudget.IS_SLOW ? 5 : 2;

  private static final int PADS = 3_200 * ROUNDS;

  @TempDir Path state;

  /**
   * Spends pads on one black image from eight threads. That makes the first request of a query its
   * pad's mask, which it prints before it lets the query fail.
   */
  static final class Spender {
    private Spender() {}

    public static void main(String[] args) throws IOException {
      Consumer<String> print = System.out::println;
      try (Classifier classifier = open(Path.of(args[0]), Path.of(args[1]), print)) {
        System.out.println("ready");
        System.in.read();
        Stream.generate(() ->
                CompletableFuture.runAsync(
                    () -> spendAll(classifier), task -> new Thread(task).start()))
            .limit(8)
            .toList()
            .forEach(CompletableFuture::join);
      }
    }

    static Classifier open(Path model, Path state, Consumer<String> masks) {
      return Classifier.builder(model)
          .stateFolder(state)
          .pads(PadUse.STOCK_ONLY)
          .backend((graph, input) -> {
            IntegerLayer known = KnownAnswers.LAYERS.get(graph);
            if (known != null) {
              return TensorData.ofInts(
                  new int[] {1, known.shape().outputs()}, known.apply(input.ints()));
            }
            masks.accept(Arrays.toString(input.ints()));
            throw new ServerException("seen");
          })
          .open();
    }

    static void spendAll(Classifier classifier) {
      while (catchThrowable(() -> classifier.classify(new Image(1, 2, 2, new byte[4])))
          instanceof ServerException) {
        Thread.onSpinWait();
      }
    }
  }

  @Test
  void twoProcessesOfEightThreadsAreKilledAtRandom() throws IOException {
    PadStock stock = PadStock.open(Fixtures.TINY, state, Progress.SILENT);
    stock.make(PADS);
    Random random = new Random(21);
    List<String> masks = Collections.synchronizedList(new ArrayList<>());
    for (int round = 0; round < ROUNDS; round++) {
      List<Process> pair = List.of(start(), start());
      for (Process process : pair) {
        assertThat(process.inputReader(UTF_8).readLine()).isEqualTo("ready");
      }
      List<CompletableFuture<Void>> runs = new ArrayList<>();
      for (Process process : pair) {
        int killAfter = 1 + random.nextInt(600);
        process.getOutputStream().close();
        runs.add(
            CompletableFuture.runAsync(
                () -> {
                  AtomicInteger seen = new AtomicInteger();
                  process
                      .inputReader(UTF_8)
                      .lines()
                      .forEach(line -> {
                        masks.add(line);
                        if (seen.incrementAndGet() == killAfter) {
                          process.toHandle().destroyForcibly();
                        }
                      });
                  assertThat(process.onExit().join().exitValue())
                      .as("killed, and not finished")
                      .isNotZero();
                },
                task -> new Thread(task).start()));
      }
      runs.forEach(CompletableFuture::join);
    }
    try (Classifier last = Spender.open(Fixtures.TINY, state, masks::add)) {
      Spender.spendAll(last);
    }
    assertThat(Set.copyOf(masks)).hasSize(masks.size());
    assertThat(masks.size()).as("a crash wastes few").isBetween(PADS - 2 * ROUNDS * 64, PADS);
    assertThat(stock.folder()).isEmptyDirectory();
  }

  private Process start() throws IOException {
    return Jvm.of(Spender.class, Fixtures.TINY, state).start();
  }

  /** Java's flight recorder sees the real system calls. */
  @Test
  void theClaimIsSyncedBeforeTheFirstByteIsSent() throws IOException {
    PadStock stock = PadStock.open(Fixtures.TINY, state, Progress.SILENT);
    stock.make(3);
    try (FakeServer server = Servers.honest(Fixtures.TINY);
        Classifier classifier =
            Classifier.builder(Fixtures.TINY).stateFolder(state).server(server.uri()).open();
        Recording recording = new Recording()) {
      recording.enable("jdk.FileForce").withoutThreshold();
      recording.enable("jdk.SocketWrite").withoutThreshold();
      recording.start();
      classifier.classify(Fixtures.TROUSER);
      recording.stop();
      recording.dump(state.resolve("calls.jfr"));
    }
    List<RecordedEvent> calls =
        RecordingFile.readAllEvents(state.resolve("calls.jfr")).stream()
            .sorted(Comparator.comparing(RecordedEvent::getStartTime))
            .toList();
    assertThat(calls.get(0).getEventType().getName()).isEqualTo("jdk.FileForce");
    Path block = Path.of(calls.get(0).getString("path"));
    assertThat(block).hasParent(stock.folder());
    assertThat(block.resolve("0")).exists();
    assertThat(calls.get(1).getEventType().getName()).isEqualTo("jdk.SocketWrite");
    assertThat(calls.get(1).getStartTime()).isAfterOrEqualTo(calls.get(0).getEndTime());
  }
}
