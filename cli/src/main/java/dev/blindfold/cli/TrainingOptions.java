package dev.blindfold.cli;

import dev.blindfold.compile.pad.Placement;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Scheme;
import dev.blindfold.core.image.Size;
import dev.blindfold.train.TrainingRequest;
import dev.blindfold.train.scheme.Preset;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code train} and {@code sweep} train. */
final class TrainingOptions {
  @Mixin DataOptions data;

  @Option(names = "--scheme", description = "One of ${COMPLETION-CANDIDATES} (default: pad).")
  @Nullable Scheme scheme;

  @Option(
      names = "--base",
      description =
          "Train the CSPS paper's Base: its networks with no secret and no adversary, written as a"
              + " pad model.")
  boolean base;

  @Option(names = "--preset", description = "One of ${COMPLETION-CANDIDATES} (default: fast).")
  Preset preset = Preset.FAST;

  @Option(
      names = "--epochs",
      paramLabel = "N",
      description = "Passes over the data (default: the preset's).")
  @Nullable Integer epochs;

  @Option(names = "--limit", paramLabel = "N", description = "Use at most N training images.")
  int limit = Integer.MAX_VALUE;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Fixes training, and never a deployed secret (default: 0).")
  long seed;

  @Option(
      names = "--size",
      paramLabel = "WxH",
      description = "The network's input size (default: from the images).")
  @Nullable Size size;

  @Option(
      names = "--offload",
      description =
          "For pad: which layers go to the server, ${COMPLETION-CANDIDATES} (default: auto).")
  Placement.@Nullable Offload offload;

  @Option(
      names = "--cut",
      paramLabel = "LAYER",
      description = "For split: the device's last layer.")
  @Nullable String cut;

  @Option(
      names = "--set",
      paramLabel = "NAME=VALUE",
      description = "Change one of the preset's settings.")
  Map<String, String> settings = new LinkedHashMap<>();

  TrainingRequest request(boolean resume) {
    Map<String, String> all = new LinkedHashMap<>(settings);
    if (epochs != null) {
      all.put("epochs", epochs.toString());
    }
    if (offload != null) {
      all.put("offload", offload.toString());
    }
    if (cut != null) {
      all.put("cut", cut);
    }
    if (base) {
      if (scheme != null && scheme != Scheme.CSPS) {
        throw new BadInputException("--base trains the networks of csps, not of " + scheme);
      }
      all.put("base", "true");
    }
    return new TrainingRequest(
        scheme != null ? scheme : base ? Scheme.CSPS : Scheme.PAD,
        preset,
        all,
        limit,
        size,
        seed,
        resume);
  }
}
