package dev.blindfold.client.internal.csps;

import dev.blindfold.client.internal.Protocol;
import dev.blindfold.core.Backend;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.ClientManifest;
import dev.blindfold.core.model.GraphSpec;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One CSPS query: bind, run the backbone on the server, unbind, predict on the device. */
public final class CspsProtocol implements Protocol {
  public static final String BACKBONE = "backbone";
  public static final String PREDICTOR = "predictor";
  public static final String PROJECTOR = "projector";

  /** Larger batches leave the processor's cache and get slower. */
  private static final int MAX_PIXELS_AT_ONCE = 1 << 16;

  private final SecureRandom random = new SecureRandom();
  private final ClientManifest manifest;
  private final CspsPlan plan;
  private final Backend device;
  private final Backend server;
  private final Voting voting;
  private final int[] replyShape;
  private final Binding binding;
  private final Binding replyBinding;
  private final int maxBatch;

  public CspsProtocol(ClientFolder folder, Backend device, Backend server, Voting voting) {
    this.manifest = folder.manifest();
    this.plan = CspsPlan.read(folder);
    Preprocessing input = manifest.preprocessing();
    GraphSpec backbone = manifest.graph(BACKBONE);
    this.replyShape = backbone.output().shape();
    BadInputException.requireSound(
        backbone.output().type() == DataType.FP32
            && Arrays.equals(backbone.input().shape(), input.shape())
            && (plan.projectsSecret()
                ? replyShape.length == 3
                : Arrays.equals(replyShape, input.shape())),
        "its backbone does not fit its input");
    int each = voting.votes() + voting.decoys();
    BadInputException.requireRange(
        voting.decoys() == 0 ? "votes" : "votes and decoys together", each, 1, backbone.maxBatch());
    this.device = device;
    this.server = server;
    this.voting = voting;
    this.binding = plan.bindingFor(input.shape());
    this.replyBinding = plan.bindingFor(replyShape);
    this.maxBatch =
        Math.max(
            1,
            Math.min(backbone.maxBatch(), MAX_PIXELS_AT_ONCE / (input.height() * input.width()))
                / each);
  }

  @Override
  public int maxBatch() {
    return maxBatch;
  }

  @Override
  public float[][] classify(float[][] inputs) {
    int count = inputs.length * voting.votes();
    List<Integer> places =
        IntStream.range(0, count + inputs.length * voting.decoys())
            .boxed()
            .collect(Collectors.toCollection(ArrayList::new));
    if (places.size() > inputs.length) {
      // An item's place must not tell a decoy from an input, or which copies belong together.
      Collections.shuffle(places, random);
    }
    Binding.Key[] keys = new Binding.Key[places.size()];
    float[][] bound = new float[keys.length][];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = binding.draw(random);
      bound[places.get(i)] =
          keys[i].bind(
              i < count
                  ? inputs[i / voting.votes()]
                  : voting.decoy(manifest.preprocessing(), random));
    }
    float[][] replies = server.run(BACKBONE, images(bound)).floatRows(bound.length);
    List<Binding.Key> unbinders = unbinders(Arrays.asList(keys).subList(0, count));
    float[][] unbound = new float[count][];
    Arrays.setAll(unbound, i -> unbinders.get(i).unbind(replies[places.get(i)]));
    return averaged(
        device
            .run(PREDICTOR, TensorData.ofFloats(Shapes.batched(count, replyShape), unbound))
            .floatRows(count));
  }

  private List<Binding.Key> unbinders(List<Binding.Key> keys) {
    if (!plan.projectsSecret()) {
      return keys;
    }
    TensorData projected =
        device.run(
            PROJECTOR, images(keys.stream().map(Binding.Key::values).toArray(float[][]::new)));
    BadInputException.requireSound(
        manifest.graph(BACKBONE).output().matches(projected, keys.size()),
        "its projector does not fit its backbone");
    return Arrays.stream(projected.floatRows(keys.size())).map(replyBinding::key).toList();
  }

  private TensorData images(float[][] rows) {
    return TensorData.ofFloats(Shapes.batched(rows.length, manifest.preprocessing().shape()), rows);
  }

  /** Votes average their probabilities, so the result is the logarithms of those. */
  private float[][] averaged(float[][] outputs) {
    if (voting.votes() == 1) {
      return outputs;
    }
    float[][] averages = new float[outputs.length / voting.votes()][manifest.classes().size()];
    for (int i = 0; i < outputs.length; i++) {
      float[] probabilities = manifest.output().read(outputs[i]);
      BadInputException.requireSound(
          probabilities.length == manifest.classes().size(), "its classes do not fit its output");
      for (int c = 0; c < probabilities.length; c++) {
        averages[i / voting.votes()][c] += probabilities[c] / voting.votes();
      }
    }
    for (float[] average : averages) {
      for (int c = 0; c < average.length; c++) {
        average[c] = (float) Math.log(average[c] + (double) Float.MIN_VALUE);
      }
    }
    return averages;
  }
}
