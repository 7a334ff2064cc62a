package dev.blindfold.cli;

import dev.blindfold.core.SafeFiles;
import dev.blindfold.core.Scheme;
import dev.blindfold.data.Dataset;
import dev.blindfold.server.InferenceServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The demo's sample and its bundled models, extracted once for each test process. */
final class Models {
  static final Path ROOT = Path.of("target", "test-models-" + ProcessHandle.current().pid());
  static final Path DATA = unpack();
  static final Path IMAGE = ROOT.resolve("image.png");

  private Models() {}

  private static Path unpack() {
    try {
      SafeFiles.deleteTree(ROOT);
      Path data = Sample.unpack(ROOT);
      DemoModels.extract(ROOT);
      SafeFiles.replace(ROOT.resolve("image.png"), Dataset.read(data).test().get(2).image().png());
      return data;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Path of(Scheme scheme) {
    return DemoModels.getPath(ROOT, scheme);
  }

  /** A pad model of 2×2 images with one layer, whose pads take 40 bytes. */
  static synchronized Path tiny() {
    Path model = ROOT.resolve("tiny");
    if (!Files.exists(model)) {
      SafeFiles.replace(ROOT.resolve("tiny.onnx"), WarmUp.tinyNetwork());
      Run.of("import", ROOT.resolve("tiny.onnx"), "--out", model, "--offload", "all", "--json")
          .json();
    }
    return model;
  }

  static InferenceServer serve(Scheme scheme) {
    return InferenceServer.start(of(scheme).resolve("server"), "127.0.0.1", 0);
  }
}
