package dev.blindfold.cli;

import dev.blindfold.compile.ImportOptions;
import dev.blindfold.compile.ImportTarget;
import dev.blindfold.compile.pad.Placement;
import dev.blindfold.core.image.Resize;
import dev.blindfold.core.image.Size;
import dev.blindfold.core.model.ModelTask;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How an ONNX file takes its images, and which of its outputs to use. */
final class PixelOptions {
  @Option(
      names = "--scale",
      paramLabel = "N",
      description = "Divide pixels by N (default: 255, or 1 if the network rescales them itself).")
  @Nullable Double scale;

  @Option(
      names = "--mean",
      split = ",",
      paramLabel = "A,B,C",
      hideParamSyntax = true,
      description = "Then subtract this from each channel.")
  double @Nullable [] mean;

  @Option(
      names = "--std",
      split = ",",
      paramLabel = "A,B,C",
      hideParamSyntax = true,
      description = "Then divide each channel by this.")
  double @Nullable [] std;

  @Option(names = "--bgr", description = "The network takes blue first.")
  boolean bgr;

  @Option(
      names = "--resize",
      paramLabel = "HOW",
      description =
          "stretch (the default), crop, or a size to scale to before the centre is cut out: 256 for"
              + " the shorter side, or 256x256. Add ,bicubic for that filter.")
  @Nullable Resize resize;

  @Option(
      names = "--size",
      paramLabel = "WxH",
      description = "The input size, if the network leaves it open.")
  @Nullable Size size;

  @Option(
      names = "--output",
      paramLabel = "NAME",
      description = "The output to use, if the network has several, or a value inside it.")
  @Nullable String output;

  @Option(
      names = "--no-metadata",
      description = "Ignore the file's metadata, and the Hugging Face files beside it.")
  boolean noMetadata;

  boolean anyGiven() {
    return bgr
        || noMetadata
        || Stream.of(scale, mean, std, resize, size, output).anyMatch(Objects::nonNull);
  }

  /** For a file that is only run, so that its classes and its target do not matter. */
  ImportOptions running() {
    return importing(List.of(), null, false, new Placement(Placement.Offload.AUTO, null));
  }

  ImportOptions importing(
      List<String> classes, @Nullable ModelTask task, boolean binaryData, ImportTarget target) {
    return new ImportOptions(
        scale,
        mean,
        std,
        bgr,
        resize,
        classes,
        size,
        output,
        task,
        binaryData,
        !noMetadata,
        target);
  }
}
