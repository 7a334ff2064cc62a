package dev.blindfold.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.DataType;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.model.ServerFolder;
import dev.blindfold.testkit.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NativeLibraryTest {
  @TempDir Path folder;

  /** Runs a graph, and then again after ONNX Runtime's own shutdown hook. */
  static final class Program {
    public static void main(String[] args) {
      ServerFolder model = ServerFolder.open(Fixtures.TINY);
      Runnable run =
          () -> {
            try (LocalBackend backend = new LocalBackend(model::graph)) {
              System.out.println(
                  backend
                      .loadAndMeasure("layer1", TensorData.allocate(DataType.INT32, 1, 4))
                      .output());
            }
          };
      try {
        run.run();
      } catch (BlindfoldException e) {
        System.out.println(e.getMessage());
        return;
      }
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(() -> {
                LockSupport.parkNanos(200_000_000);
                run.run();
              }));
    }
  }

  private static List<String> run(Path temporary) throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-Djava.io.tmpdir=" + temporary,
            "-cp",
            System.getProperty("java.class.path"),
            Program.class.getName())
        .redirectError(ProcessBuilder.Redirect.DISCARD)
        .start()
        .inputReader(UTF_8)
        .readAllLines();
  }

  @Test
  void graphsRunUntilTheProcessEndsAndNothingIsLeft() throws IOException {
    assertThat(run(folder)).containsExactly("INT32 [1, 2]", "INT32 [1, 2]");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aMissingTemporaryFolderIsNamed() throws IOException {
    assertThat(run(folder.resolve("gone")))
        .singleElement()
        .asString()
        .contains("temporary folder", "gone", "no such file");
  }

  @Test
  void aRunsMemoryGrowsWithItsBatch() {
    ServerFolder model = ServerFolder.open(Fixtures.of("pad"));
    try (LocalBackend one = new LocalBackend(model::graph);
        LocalBackend many = new LocalBackend(model::graph)) {
      long item =
          one.loadAndMeasure("layer1", TensorData.allocate(DataType.INT32, 1, 784)).workingBytes();
      // Each of the 3,136 outputs is joined from at least four words.
      assertThat(item).isGreaterThan(3136 * 4 * 4);
      assertThat(
              many.loadAndMeasure("layer1", TensorData.allocate(DataType.INT32, 10, 784))
                  .workingBytes())
          .isBetween(8 * item, 10 * item);
    }
  }
}
