package dev.blindfold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.core.DataType;
import dev.blindfold.core.Scratch;
import dev.blindfold.core.TensorData;
import dev.blindfold.runtime.LocalBackend;
import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * {@link GraphTrial}'s child, and the words between the two: it says that it is ready, takes a
 * graph and an input, and if it lives through them says so again.
 */
final class TrialProcess {
  private static final String READY = "ready for a graph";

  private TrialProcess() {}

  static void send(Process child, byte[] onnx, TensorData input) throws IOException {
    DataOutputStream out = new DataOutputStream(child.getOutputStream());
    out.writeUTF(input.type().name());
    out.writeUTF(
        Arrays.stream(input.shape()).mapToObj(Integer::toString).collect(Collectors.joining(" ")));
    for (byte[] bytes : List.of(input.copy().bytes().array(), onnx)) {
      out.writeInt(bytes.length);
      out.write(bytes);
    }
    out.flush();
  }

  /** Skips whatever Java itself prints, and is false if the child has died. */
  static boolean awaitReady(Process child) throws IOException {
    BufferedReader lines = child.inputReader(UTF_8);
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      if (line.endsWith(READY)) {
        return true;
      }
    }
    return false;
  }

  static void main(String[] args) throws IOException {
    Scratch.cleanUpAtExit();
    // A graph that never ends must not outlive a parent that is killed.
    var _ =
        ProcessHandle.current()
            .parent()
            .map(parent -> parent.onExit().thenRun(() -> System.exit(1)));
    LocalBackend.loadLibrary();
    DataInputStream in = new DataInputStream(System.in);
    while (true) {
      System.out.println(READY);
      TensorData input =
          new TensorData(
              DataType.valueOf(in.readUTF()),
              Pattern.compile(" ")
                  .splitAsStream(in.readUTF())
                  .mapToInt(Integer::parseInt)
                  .toArray(),
              ByteBuffer.wrap(in.readNBytes(in.readInt())));
      byte[] onnx = new byte[in.readInt()];
      in.readFully(onnx);
      try (LocalBackend backend = new LocalBackend(_ -> onnx)) {
        backend.run("the graph", input);
      } catch (RuntimeException | OutOfMemoryError _) {
        // The parent can live through this too.
      }
    }
  }
}
