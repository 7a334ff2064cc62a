package dev.blindfold.client.internal.pad;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Json;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorSpec;
import dev.blindfold.core.crypto.Keystream;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.ClientManifest;
import dev.blindfold.core.model.GraphSpec;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The device's program for one input.
 *
 * @param values the type and whole shape of each value; the first is the preprocessed input
 * @param output the number of the value that is the network's output
 */
public record PadPlan(List<TensorSpec> values, List<Step> steps, int output) {
  public static final String FILE = "plan.json";

  public static PadPlan read(ClientFolder folder) {
    PadPlan plan = Json.readStrictly(folder.read(FILE), PadPlan.class, FILE);
    ClientManifest manifest = folder.manifest();
    BadInputException.requireSound(
        plan.floats(0) == Shapes.size(manifest.preprocessing().shape())
            && plan.floats(plan.output) > 0
            && plan.steps.stream().allMatch(step -> plan.fits(step, manifest)),
        "the steps in " + FILE + " do not fit their values");
    if (plan.values.stream().mapToLong(TensorSpec::bytes).sum()
        > Runtime.getRuntime().maxMemory() / 2) {
      throw new BadInputException(
          "the model's values need more than Java's "
              + (Runtime.getRuntime().maxMemory() >> 20)
              + " MiB of memory");
    }
    return plan;
  }

  private boolean fits(Step step, ClientManifest manifest) {
    if (step instanceof Step.Fragment fragment) {
      return IntStream.concat(Arrays.stream(fragment.inputs()), Arrays.stream(fragment.outputs()))
          .allMatch(value ->
              value >= 0
                  && value < values.size()
                  && (!fragment.batched() || values.get(value).shape().length > 0));
    }
    if (step instanceof Step.Add add) {
      return floats(add.output()) > 0
          && floats(add.left()) == floats(add.output())
          && floats(add.right()) == floats(add.output());
    }
    int in = floats(((Step.Unary) step).input());
    int out = floats(((Step.Unary) step).output());
    if (step instanceof Step.Linear layer) {
      GraphSpec graph = manifest.graph(layer.graph());
      return in == layer.shape().inputs()
          && out == layer.shape().outputs()
          && graph.output().type() == DataType.INT32
          && graph.output().bytes() == 4L * out;
    }
    return in > 0
        && (step instanceof Step.MaxPool pool
            ? in % pool.window().inputs() == 0
                && out == (long) in / pool.window().inputs() * pool.window().outputs()
            : in == out);
  }

  /** The number of floats in a value; -1 if there is no such value of floats. */
  int floats(int value) {
    return value >= 0 && value < values.size() && values.get(value).type() == DataType.FP32
        ? Shapes.size(values.get(value).shape())
        : -1;
  }

  /** The offloaded layers, in the order that pads number them. */
  public List<Step.Linear> layers() {
    return steps.stream()
        .filter(Step.Linear.class::isInstance)
        .map(Step.Linear.class::cast)
        .toList();
  }

  /** Where each layer's W r starts in a pad, behind the seed, and then where the pad ends. */
  public int[] padOffsets() {
    List<Step.Linear> layers = layers();
    int[] offsets = new int[layers.size() + 1];
    offsets[0] = Keystream.SEED_BYTES;
    for (int i = 0; i < layers.size(); i++) {
      offsets[i + 1] =
          Math.addExact(offsets[i], Shapes.size(Integer.BYTES, layers.get(i).shape().outputs()));
    }
    return offsets;
  }

  /** The size of one pad: its seed, and a word for each output of each offloaded layer. */
  public long padBytes() {
    return padOffsets()[layers().size()];
  }
}
