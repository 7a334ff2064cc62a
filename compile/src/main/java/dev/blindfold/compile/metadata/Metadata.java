package dev.blindfold.compile.metadata;

import ai.onnx.proto.OnnxMl.ModelProto;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.BlindfoldException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Reads what a model says of itself, and then the Hugging Face files beside it. */
public final class Metadata {
  private Metadata() {}

  public static Hints read(Path file, ModelProto model) {
    Hints hints = new Hints();
    reading(EmbeddedMetadata.SOURCE, () -> EmbeddedMetadata.read(model, hints));
    beside(file, PreprocessorConfig.FILE)
        .ifPresent(path -> reading(path, () -> PreprocessorConfig.read(json(path), hints)));
    beside(file, ModelConfig.FILE).ifPresent(path -> modelConfig(path, hints));
    return hints;
  }

  /** The name is so common that a file which is not JSON is probably some other program's. */
  private static void modelConfig(Path path, Hints hints) {
    JsonNode config;
    try {
      config = json(path);
    } catch (BadInputException | JacksonException e) {
      hints.remark(path + " is not used: " + BlindfoldException.reason(e));
      return;
    }
    reading(path, () -> ModelConfig.read(config, hints));
  }

  /** The Hub keeps exports in onnx/, below their configuration. */
  private static Optional<Path> beside(Path file, String name) {
    Path own = file.toAbsolutePath().normalize().resolveSibling(name);
    return Stream.concat(
            Stream.of(own),
            Stream.ofNullable(own.getParent())
                .filter(folder -> folder.endsWith("onnx"))
                .map(folder -> folder.resolveSibling(name)))
        .filter(Files::isRegularFile)
        .findFirst();
  }

  private static JsonNode json(Path path) {
    return PythonValues.READER.readTree(path);
  }

  private static void reading(Object source, Runnable reader) {
    try {
      reader.run();
    } catch (BadInputException | JacksonException e) {
      throw new BadInputException(
          "cannot use "
              + source
              + ": "
              + BlindfoldException.reason(e)
              + "; correct it, or import with --no-metadata",
          e);
    }
  }
}
