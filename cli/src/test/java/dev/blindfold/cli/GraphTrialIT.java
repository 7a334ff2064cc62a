package dev.blindfold.cli;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.blindfold.compile.onnx.GraphBuilder;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.DataType;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.Sha256;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.TensorSpec;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.core.model.Manifests;
import dev.blindfold.core.model.ServerManifest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;

class GraphTrialIT {
  @TempDir Path folder;

  /**
   * The processor traps on the least integer modulo -1, and ONNX Runtime does not check for that.
   */
  private static byte[] remainder(int divisor) {
    GraphBuilder onnx = new GraphBuilder();
    String input = onnx.input(GraphSpec.INPUT, DataType.INT32, -1, 4);
    String least =
        onnx.node(
            "Add",
            input,
            onnx.constant(TensorData.ofInts(new int[0], new int[] {Integer.MIN_VALUE})));
    String rest =
        onnx.node("Mod", least, onnx.constant(TensorData.ofInts(new int[0], new int[] {divisor})));
    return onnx.build(onnx.node("Neg", rest), DataType.INT32, -1, 4).toByteArray();
  }

  private Path serverOf(byte[] onnx, int... output) {
    GraphSpec graph =
        new GraphSpec(
            "body",
            Sha256.of(onnx),
            new TensorSpec(DataType.INT32, new int[] {4}),
            new TensorSpec(DataType.INT32, output));
    Path server = folder.resolve(UUID.randomUUID().toString());
    SafeFiles.createFolder(
        server,
        Map.of(
            graph.path(),
            onnx,
            Manifests.FILE,
            Manifests.write(new ServerManifest(List.of(graph)))));
    return server;
  }

  @Test
  @EnabledOnOs(
      architectures = {"amd64", "x86_64"},
      disabledReason = "other processors do not trap")
  void serveNamesTheNodeThatWouldCrashIt() {
    Run.of("serve", serverOf(remainder(-1), 4), "--port", 0)
        .assertFails(2, "model.onnx is malformed", "crashes on its Mod node");
  }

  @Test
  void serveRefusesAGraphThatIsNotWhatItsManifestSays() {
    Run.of("serve", serverOf(remainder(3), 5), "--port", 0)
        .assertFails(2, "body gives INT32 [1, 4]");
  }

  @Test
  void aGraphThatTakesTooLongIsRefused() {
    try (GraphTrial trial = new GraphTrial(Duration.ZERO)) {
      assertThatThrownBy(() ->
              trial.require("slow.onnx", remainder(3), TensorData.allocate(DataType.INT32, 1, 4)))
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining("does not finish");
    }
  }
}
