package dev.blindfold.cli;

import ai.onnx.proto.OnnxMl.ModelProto;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.blindfold.compile.onnx.Culprit;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.TensorData;
import dev.blindfold.runtime.LocalBackend;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Loads and runs graphs in a child process first, because ONNX Runtime crashes on some malformed
 * ones and takes Java with it. A graph that it merely refuses passes here, and is refused again by
 * whoever loads it next.
 */
final class GraphTrial implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Duration patience;
  private @Nullable Process child;

  private enum Outcome {
    SURVIVED,
    CRASHED,
    HUNG
  }

  GraphTrial() {
    this(PATIENCE);
  }

  GraphTrial(Duration patience) {
    this.patience = patience;
  }

  /**
   * Refuses a graph that would crash or hang this process.
   *
   * @param source names the graph in the refusal
   * @param input for its only input
   */
  void require(Object source, byte[] onnx, TensorData input) {
    String fault =
        switch (attempt(onnx, input)) {
          case SURVIVED -> null;
          case CRASHED -> "ONNX Runtime crashes on " + culprit(onnx, input);
          case HUNG ->
              "ONNX Runtime does not finish one input in " + patience.toSeconds() + " seconds";
        };
    if (fault != null) {
      throw new BadInputException(
          source + " is malformed: " + fault + "; export the network again");
    }
  }

  private String culprit(byte[] onnx, TensorData input) {
    try {
      return Culprit.in(
              ModelProto.parseFrom(onnx),
              part -> attempt(part.toByteArray(), input) != Outcome.SURVIVED)
          .orElse("it");
    } catch (InvalidProtocolBufferException e) {
      return "it";
    }
  }

  private Outcome attempt(byte[] onnx, TensorData input) {
    Process process = child != null ? child : start();
    Outcome outcome =
        CompletableFuture.supplyAsync(() -> ask(process, onnx, input), Thread::startVirtualThread)
            .completeOnTimeout(Outcome.HUNG, patience.toMillis(), TimeUnit.MILLISECONDS)
            .join();
    if (outcome != Outcome.SURVIVED) {
      process.destroyForcibly();
      child = null;
    }
    return outcome;
  }

  private Process start() {
    try {
      Process process =
          JavaProcess.command(
                  TrialProcess.class.getName(),
                  List.of(
                      "-XX:TieredStopAtLevel=1",
                      "-XX:+SuppressFatalErrorMessage",
                      "-XX:-CreateCoredumpOnCrash"))
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      child = process;
      // This process needs the library next anyway, and says better what is wrong if it cannot be
      // loaded.
      LocalBackend.loadLibrary();
      if (!TrialProcess.awaitReady(process)) {
        throw new IOException("it ended at once");
      }
      return process;
    } catch (IOException e) {
      throw new BlindfoldException(
          "cannot start a second Java process to try the model in: " + BlindfoldException.reason(e),
          e);
    }
  }

  private static Outcome ask(Process process, byte[] onnx, TensorData input) {
    try {
      TrialProcess.send(process, onnx, input);
      return TrialProcess.awaitReady(process) ? Outcome.SURVIVED : Outcome.CRASHED;
    } catch (IOException e) {
      return Outcome.CRASHED;
    }
  }

  /** The child is waited for, so that it has removed its temporary files. */
  @Override
  public void close() {
    if (child != null) {
      child.destroy();
      child.onExit().join();
    }
  }
}
