package dev.blindfold.audit.control;

import dev.blindfold.client.internal.Protocol;
import dev.blindfold.client.internal.csps.CspsPlan;
import dev.blindfold.client.internal.csps.CspsProtocol;
import dev.blindfold.client.internal.csps.Voting;
import dev.blindfold.core.Argmax;
import dev.blindfold.core.Backend;
import dev.blindfold.core.Graphs;
import dev.blindfold.core.Progress;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.data.Example;
import dev.blindfold.data.Partition;
import dev.blindfold.runtime.LocalBackend;
import dev.blindfold.train.loop.Batches;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A trained CSPS device whose server only multiplies each channel by a constant, as the device
 * could itself. The gains start from those that fit the real backbone best, by least squares, and
 * are then scaled together to the best accuracy on validation data.
 */
public final class FixedGain {
  private static final double[] SCALES = {0.25, 0.35, 0.5, 0.7, 1, 1.4, 2, 2.8, 4};
  private static final int MAX_VALIDATION = 2_000;

  private final ClientFolder model;
  private final Backend device;
  private final int channels;

  private FixedGain(ClientFolder model, Backend device) {
    this.model = model;
    this.device = device;
    this.channels = model.manifest().preprocessing().channels();
  }

  /** On {@code test}; none if the backbone's reply has another shape than the image. */
  public static Optional<Double> accuracy(
      ClientFolder model, List<Example> validation, List<Example> test, Progress progress) {
    if (CspsPlan.read(model).projectsSecret()) {
      return Optional.empty();
    }
    Preprocessing input = model.manifest().preprocessing();
    Batches tuning = new Batches(Partition.sample(validation, MAX_VALIDATION), input, progress);
    try (LocalBackend device = new LocalBackend(model::graph);
        Graphs server = model.serverHalf().load()) {
      FixedGain control = new FixedGain(model, device);
      double[] fitted = control.leastSquares(server, tuning);
      List<Backend> candidates =
          Arrays.stream(SCALES).mapToObj(scale -> control.multiplier(fitted, scale)).toList();
      double[] scores =
          candidates.stream().mapToDouble(one -> control.score(one, tuning)).toArray();
      Backend best = candidates.get(Argmax.of(scores.length, i -> scores[i]));
      return Optional.of(control.score(best, new Batches(test, input, progress)));
    }
  }

  private double[] leastSquares(Backend server, Batches examples) {
    double[] products = new double[channels];
    double[] squares = new double[channels];
    score(
        (graph, request) -> {
          TensorData reply = server.run(graph, request);
          float[] sent = request.floats();
          float[] received = reply.floats();
          int plane = plane(request);
          for (int at = 0; at < sent.length; at++) {
            products[at / plane % channels] += (double) sent[at] * received[at];
            squares[at / plane % channels] += (double) sent[at] * sent[at];
          }
          return reply;
        },
        examples);
    return IntStream.range(0, channels)
        .mapToDouble(c -> squares[c] == 0 ? 0 : products[c] / squares[c])
        .toArray();
  }

  private Backend multiplier(double[] gains, double scale) {
    return (_, request) -> {
      float[] values = request.floats();
      int plane = plane(request);
      for (int at = 0; at < values.length; at++) {
        values[at] *= (float) (scale * gains[at / plane % channels]);
      }
      return TensorData.ofFloats(request.shape(), values);
    };
  }

  private int plane(TensorData images) {
    return images.size() / images.shape()[0] / channels;
  }

  /** The accuracy of the device's real code with this server. */
  private double score(Backend server, Batches examples) {
    Protocol protocol = new CspsProtocol(model, device, server, Voting.ONCE);
    int right = 0;
    for (int from = 0; from < examples.size(); from += protocol.maxBatch()) {
      float[][] answers =
          protocol.classify(
              IntStream.range(from, Math.min(examples.size(), from + protocol.maxBatch()))
                  .mapToObj(examples::input)
                  .toArray(float[][]::new));
      for (int i = 0; i < answers.length; i++) {
        right += Argmax.of(answers[i]) == examples.label(from + i) ? 1 : 0;
      }
    }
    return (double) right / examples.size();
  }
}
