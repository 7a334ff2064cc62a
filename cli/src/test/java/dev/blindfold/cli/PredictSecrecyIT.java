package dev.blindfold.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.blindfold.compile.onnx.GraphBuilder;
import dev.blindfold.core.DataType;
import dev.blindfold.core.TensorData;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code predict} does about a bad row must not show the server where it was. */
class PredictSecrecyIT {
  @TempDir Path folder;
  private Path model;

  @BeforeEach
  void importALayerThatCanOverflow() throws IOException {
    GraphBuilder onnx = new GraphBuilder();
    String weights =
        onnx.constant(TensorData.ofFloats(new int[] {2, 2}, new float[] {9, 1, -1, 9}));
    String hidden =
        onnx.node("Relu", onnx.node("MatMul", onnx.input("x", DataType.FP32, -1, 2), weights));
    Path file =
        Files.write(
            folder.resolve("net.onnx"),
            onnx.build(onnx.node("MatMul", hidden, weights), DataType.FP32, -1, 2).toByteArray());
    model = folder.resolve("model");
    Run.of("import", file, "--out", model, "--offload", "all", "--json").json();
  }

  @Test
  void theRowsAfterAnOverflowAreStillSent() throws IOException {
    Path rows = Files.writeString(folder.resolve("rows.csv"), "3e38,1\n" + "1,2\n".repeat(99));
    Run run = Run.of("predict", model, rows);
    assertThat(run.status()).isOne();
    assertThat(run.err())
        .contains("no answer for " + rows + ":1 to " + rows + ":64", "not a finite number");
    assertThat(run.out()).hasLineCount(36).contains(rows + ":100");
  }

  @Test
  void theServerDoesNotHearOfAFileThatIsRefused() throws IOException {
    Path rows = Files.writeString(folder.resolve("rows.csv"), "1,2\n3,x\n");
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      Run.of("predict", model, rows, "--server", "http://127.0.0.1:" + server.getLocalPort())
          .assertFails(2, "rows.csv");
      server.setSoTimeout(1);
      assertThatThrownBy(server::accept).isInstanceOf(SocketTimeoutException.class);
    }
  }
}
