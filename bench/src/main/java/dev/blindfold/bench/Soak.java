package dev.blindfold.bench;

import dev.blindfold.client.Classifier;
import dev.blindfold.client.PadUse;
import dev.blindfold.client.Prediction;
import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.Json;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.image.Preprocessing;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Many clients query a server for a long time, and every answer is held to the embedded server's.
 * Its arguments are MODEL, URL, CLIENTS, SECONDS and for mpc the follower's NAME; without one, the
 * clients share one stock of pads.
 */
public final class Soak {
  private static final int IMAGES = 50;

  /** mpc rounds at random. */
  private static final double MPC_TOLERANCE = 0.02;

  private final LongAdder right = new LongAdder();
  private final LongAdder wrong = new LongAdder();
  private final LongAdder lost = new LongAdder();
  private final List<Image> images;
  private final List<Prediction> truth;
  private final double tolerance;

  private Soak(Path model, double tolerance) {
    this.tolerance = tolerance;
    try (Classifier embedded = Classifier.builder(model).open()) {
      images =
          IntStream.range(0, IMAGES)
              .mapToObj(seed -> image(embedded.manifest().preprocessing(), seed))
              .toList();
      truth = embedded.classify(images);
    }
    for (int i = 1; i < IMAGES; i++) {
      if (fits(truth.get(i - 1), i)) {
        throw new IllegalArgumentException("the model's answers are too alike to show a wrong one");
      }
    }
  }

  private boolean fits(Prediction answer, int image) {
    float[] actual = answer.probabilities();
    float[] expected = truth.get(image).probabilities();
    return IntStream.range(0, actual.length)
        .allMatch(c -> Math.abs(actual[c] - expected[c]) <= tolerance);
  }

  /**
   * Every image starts alike and spans black to white, so a reused pad repeats a request's first
   * words.
   */
  private static Image image(Preprocessing input, int seed) {
    byte[] pixels = new byte[Shapes.size(input.shape())];
    new SplittableRandom(seed).nextBytes(pixels);
    Arrays.fill(pixels, 0, 32, (byte) 0);
    pixels[32] = (byte) 255;
    return new Image(input.channels(), input.height(), input.width(), pixels);
  }

  private void query(Classifier classifier, long until) {
    for (int i = 0; System.nanoTime() < until; i = (i + 1) % IMAGES) {
      try {
        (fits(classifier.classify(images.get(i)), i) ? right : wrong).increment();
      } catch (BlindfoldException e) {
        lost.increment();
        System.err.println(e.getMessage());
        return;
      }
    }
  }

  public static void main(String[] args) {
    boolean mpc = args.length > 4;
    Soak soak = new Soak(Path.of(args[0]), mpc ? MPC_TOLERANCE : 0);
    List<Classifier> clients =
        Stream.generate(() -> Classifier.builder(Path.of(args[0])).server(URI.create(args[1])))
            .map(builder ->
                (mpc ? builder.followerName(args[4]) : builder.pads(PadUse.STOCK_ONLY)).open())
            .limit(Integer.parseInt(args[2]))
            .toList();
    long until = System.nanoTime() + TimeUnit.SECONDS.toNanos(Integer.parseInt(args[3]));
    clients.stream()
        .map(client ->
            CompletableFuture.runAsync(
                () -> soak.query(client, until), task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    clients.forEach(Classifier::close);
    System.out.println(
        Json.write(
            Map.of("right", soak.right.sum(), "wrong", soak.wrong.sum(), "lost", soak.lost.sum())));
  }
}
