package dev.blindfold.device;

import dev.blindfold.client.Classifier;
import dev.blindfold.client.Endpoint;
import dev.blindfold.client.PadUse;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Progress;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.image.ImageFiles;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.model.ClientFolder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How {@code predict} and {@code eval} reach the server. */
public final class ClientOptions {
  @Option(
      names = "--server",
      paramLabel = "URL",
      description = "The server. Without it, the server's half runs in this process.")
  @Nullable String server;

  @Mixin AccessOptions access;

  @Option(
      names = "--follower-name",
      paramLabel = "NAME",
      description = "For mpc: the follower's name, from its operator. --server is then the leader.")
  @Nullable String followerName;

  @Option(names = "--accept-leak", description = "Send with a scheme that leaks.")
  boolean acceptLeak;

  @Option(
      names = "--stock-only",
      description = "For pad: fail when the stock is empty, and never make a pad on the spot.")
  boolean stockOnly;

  @Option(
      names = "--votes",
      paramLabel = "K",
      description = "For csps: average over K secrets, sent in one request.")
  int votes = 1;

  @Option(
      names = "--decoys",
      paramLabel = "N",
      description = "For csps: mix N decoys with each input.")
  int decoys;

  @Option(
      names = "--decoy-images",
      paramLabel = "DIR",
      description = "Draw decoys from these images (default: noise).")
  @Nullable Path decoyImages;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "The longest wait for one round trip (default: 60).")
  int timeout = 60;

  private List<Image> pool(Path model, Path folder) {
    Preprocessing input = ClientFolder.open(model).manifest().preprocessing();
    List<Image> images =
        ImageFiles.under(folder).stream().map(file -> input.fit(Image.read(file))).toList();
    if (images.isEmpty() || decoys == 0) {
      throw new BadInputException("--decoy-images needs --decoys N and a folder with images in it");
    }
    return images;
  }

  public boolean isEmbedded() {
    return server == null;
  }

  public Classifier.Builder builder(Path model, Progress progress) {
    Classifier.Builder builder =
        Classifier.builder(model)
            .votes(votes)
            .timeout(Duration.ofSeconds(timeout))
            .notices(progress::note);
    builder.decoys(decoys, decoyImages == null ? List.of() : pool(model, decoyImages));
    if (followerName != null) {
      builder.followerName(followerName);
    }
    if (acceptLeak) {
      builder.acceptLeak();
    }
    Endpoint endpoint = access.endpoint(server, "--server");
    if (endpoint != null) {
      return builder.server(endpoint).pads(stockOnly ? PadUse.STOCK_ONLY : PadUse.STOCK_FIRST);
    }
    if (stockOnly) {
      throw new BadInputException(
          "--stock-only goes with --server; without one, no pad is taken from the stock");
    }
    return builder.pads(PadUse.ON_THE_SPOT);
  }
}
