package dev.blindfold.cli;

import static java.net.http.HttpRequest.BodyPublishers.concat;
import static java.net.http.HttpRequest.BodyPublishers.ofByteArray;

import dev.blindfold.client.Classifier;
import dev.blindfold.client.Prediction;
import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.core.mpc.Query;
import dev.blindfold.core.wire.InferMessage;
import dev.blindfold.data.Example;
import dev.blindfold.device.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntUnaryOperator;

/** Classifies grey images under mpc, and draws each one beside the request that the leader got. */
final class MpcPreview {
  private static final String SHADES = " .:-=+*#%@";

  /** A character is about twice as high as it is wide. */
  private static final int ROWS = 9;

  private static final int COLUMNS = 2 * ROWS;
  private static final Duration TIMEOUT = Duration.ofMinutes(1);

  private final HttpClient http;
  private final URI inferenceUri;
  private byte[] lastRequest = {};

  private MpcPreview(HttpClient http, URI inferenceUri) {
    this.http = http;
    this.inferenceUri = inferenceUri;
  }

  static void print(Path model, Deployment.Access access, List<Example> examples, PrintWriter out) {
    ClientFolder client = ClientFolder.open(model);
    String graph = client.manifest().graph(GraphSpec.PROGRAM).servedName();
    try (HttpClient http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build()) {
      MpcPreview preview =
          new MpcPreview(http, access.server().resolve("/v2/models/" + graph + "/infer"));
      try (Classifier classifier =
          access
              .set(Classifier.builder(client.folder()))
              .backend((_, request) -> preview.send(request))
              .open()) {
        for (Example example : examples) {
          Prediction answer = classifier.classify(example.input());
          preview.draw(example.image(), answer, classifier.classes().get(example.label()), out);
        }
      }
    }
  }

  /** The client's own transport does not expose what it sends, so the preview has this one. */
  private TensorData send(TensorData request) {
    lastRequest = request.copy().bytes().array();
    byte[] header = InferMessage.binaryRequest(request);
    try {
      HttpResponse<byte[]> response =
          http.send(
              HttpRequest.newBuilder(inferenceUri)
                  .timeout(TIMEOUT)
                  .header(InferMessage.HEADER_LENGTH, Integer.toString(header.length))
                  .POST(concat(ofByteArray(header), ofByteArray(lastRequest)))
                  .build(),
              HttpResponse.BodyHandlers.ofByteArray());
      if (response.statusCode() != 200) {
        throw new IOException("HTTP status " + response.statusCode());
      }
      return InferMessage.parseReply(
              ByteBuffer.wrap(response.body()),
              response.headers().firstValue(InferMessage.HEADER_LENGTH).orElse(null))
          .tensor();
    } catch (IOException e) {
      throw new BlindfoldException(
          "the request to " + inferenceUri + " failed: " + BlindfoldException.reason(e), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BlindfoldException("the request to " + inferenceUri + " was interrupted", e);
    }
  }

  private void draw(Image image, Prediction answer, String label, PrintWriter out) {
    List<List<String>> lines = new ArrayList<>();
    lines.add(List.of("The device holds", "The leader received", "The device decoded"));
    for (int row = 0; row < ROWS; row++) {
      lines.add(
          List.of(
              drawRow(image, row, index -> image.pixels()[index]),
              // The high byte of each little-endian 16-bit share.
              drawRow(image, row, index -> lastRequest[Query.HEADER_BYTES + 2 * index + 1]),
              switch (row - ROWS / 2) {
                case 0 ->
                    String.format(
                        Locale.ROOT, "%s (%.0f%%)", answer.label(), 100 * answer.confidence());
                case 1 -> "true class: " + label;
                default -> "";
              }));
    }
    Text.table(out, lines);
    out.println();
    out.flush();
  }

  /** Samples one pixel for each character; averaging would hide the noise of a share. */
  private static String drawRow(Image image, int row, IntUnaryOperator pixelByte) {
    int y = (2 * row + 1) * image.height() / (2 * ROWS);
    StringBuilder line = new StringBuilder("|");
    for (int column = 0; column < COLUMNS; column++) {
      int x = (2 * column + 1) * image.width() / (2 * COLUMNS);
      int level = pixelByte.applyAsInt(y * image.width() + x) & 0xff;
      line.append(SHADES.charAt(level * SHADES.length() / 256));
    }
    return line.append('|').toString();
  }
}
