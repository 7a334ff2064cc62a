package dev.blindfold.runtime;

import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession.SessionOptions;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Simplifies a graph before it is compiled. */
public final class Folding {
  private Folding() {}

  /** Folds constants and batch norm with ONNX Runtime's basic, portable optimisations. */
  public static byte[] fold(byte[] onnx) {
    try (SessionOptions options = Sessions.options(1);
        Scratch scratch = Scratch.folder("blindfold-fold")) {
      Path folded = scratch.path().resolve("folded.onnx");
      options.setOptimizationLevel(SessionOptions.OptLevel.BASIC_OPT);
      // Quantised constants are folded like any others.
      options.addConfigEntry(Sessions.NO_QDQ_FUSION, "1");
      options.setOptimizedModelFilePath(folded.toString());
      // Folding can make a graph larger, but a folder without room for this much is surely at
      // fault.
      SafeFiles.requireRoom(scratch.path(), onnx.length);
      Sessions.environment().createSession(onnx, options).close();
      return Files.readAllBytes(folded);
    } catch (OrtException e) {
      throw new BadInputException("ONNX Runtime cannot load it: " + Sessions.reason(e), e);
    } catch (IOException e) {
      throw Scratch.unusable(e);
    }
  }
}
