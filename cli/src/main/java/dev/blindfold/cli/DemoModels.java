package dev.blindfold.cli;

import static java.util.Objects.requireNonNull;

import dev.blindfold.core.Progress;
import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.Scheme;
import dev.blindfold.data.Dataset;
import dev.blindfold.train.Training;
import dev.blindfold.train.TrainingRequest;
import dev.blindfold.train.scheme.Preset;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** The demo's five models of the {@link Sample}: one directory for each scheme, under its name. */
final class DemoModels {
  static final int DEFAULT_EPOCHS = 8;

  /** The model directories that {@link #train} wrote, with its defaults. */
  private static final String ARCHIVE = "/demo-models.zip";

  private DemoModels() {}

  static Path getPath(Path parent, Scheme scheme) {
    return parent.resolve(scheme.toString());
  }

  /** Extracts the bundled models into {@code parent}. */
  static void extract(Path parent) throws IOException {
    Map<String, Map<String, byte[]>> models = new HashMap<>();
    try (ZipInputStream zip =
        new ZipInputStream(
            requireNonNull(DemoModels.class.getResourceAsStream(ARCHIVE), ARCHIVE))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        if (!entry.isDirectory()) {
          String[] modelAndFile = entry.getName().split("/", 2);
          models
              .computeIfAbsent(modelAndFile[0], _ -> new HashMap<>())
              .put(modelAndFile[1], zip.readAllBytes());
        }
      }
    }
    models.forEach((name, files) -> SafeFiles.createFolder(parent.resolve(name), files));
  }

  /** Trains the models into {@code parent}, on at most {@code limit} examples. */
  static void train(Dataset data, int limit, int epochs, Path parent, Progress progress) {
    for (Scheme scheme : Scheme.values()) {
      Map<String, String> settings = new HashMap<>(getSettings(scheme));
      settings.put("epochs", Integer.toString(epochs));
      TrainingRequest request =
          new TrainingRequest(scheme, Preset.FAST, settings, limit, null, 0, false);
      Training.run(data, request, getPath(parent, scheme), progress);
    }
  }

  /**
   * The models are narrow, so that all five fit in 3 MB. Offloading so small a network saves the
   * device nothing, so pad is told to send every layer.
   */
  static Map<String, String> getSettings(Scheme scheme) {
    return switch (scheme) {
      case PAD -> Map.of("width", "8", "offload", "all");
      case MPC -> Map.of("width", "8");
      case CSPS -> Map.of("width", "8", "predictor_width", "16");
      case SPLIT -> Map.of("width", "8", "channels", "32", "lambda1", "2");
      case HDC -> Map.of("dimensions", "2048", "models", "3");
    };
  }
}
