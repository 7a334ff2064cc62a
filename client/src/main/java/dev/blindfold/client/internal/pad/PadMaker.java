package dev.blindfold.client.internal.pad;

import dev.blindfold.client.internal.ServerFault;
import dev.blindfold.client.internal.StockFault;
import dev.blindfold.core.Backend;
import dev.blindfold.core.DataType;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.crypto.Keystream;
import dev.blindfold.core.layer.KnownAnswers;
import dev.blindfold.core.layer.LinearShape;
import dev.blindfold.core.model.ClientFolder;
import java.nio.IntBuffer;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Makes pads by sending fresh masks through a backend that is trusted not to pass them on. */
public final class PadMaker implements PadSource {
  private final SecureRandom random = new SecureRandom();
  private final List<Step.Linear> layers;
  private final int[] offsets;
  private final Backend trusted;
  private final List<ReplyCheck> checks;
  private volatile boolean exact;

  /** A maker on the device, which loads nothing until its first pad. */
  public PadMaker(PadPlan plan, Backend device) {
    this(plan, device, List.of());
  }

  private PadMaker(PadPlan plan, Backend trusted, List<ReplyCheck> checks) {
    this.layers = plan.layers();
    this.offsets = plan.padOffsets();
    this.trusted = trusted;
    this.checks = checks;
  }

  /**
   * A maker that notices a provider's faults now, so that a query does not blame its server for
   * them.
   */
  public static PadMaker checking(ClientFolder model, PadPlan plan, Backend provider) {
    SecureRandom random = new SecureRandom();
    return new PadMaker(
        plan,
        provider,
        plan.layers().parallelStream()
            .map(step -> new ReplyCheck(step.read(model), random))
            .toList());
  }

  @Override
  public List<Pad> take(int count) {
    return List.copyOf(make(count));
  }

  public List<SeededPad> make(int count) {
    if (!exact && !layers.isEmpty() && !KnownAnswers.exact(trusted)) {
      throw new StockFault(
          (checks.isEmpty() ? "this device" : "the provider")
              + "'s integer arithmetic is not exact, so it cannot make pads");
    }
    exact = true;
    List<SeededPad> pads =
        Stream.generate(() ->
                new SeededPad(
                    Arrays.copyOf(Keystream.newSeed(random), offsets[layers.size()]), offsets))
            .limit(count)
            .toList();
    for (int layer = 0; layer < layers.size(); layer++) {
      LinearShape shape = layers.get(layer).shape();
      TensorData masks = masks(pads, layer, shape);
      IntBuffer products = trusted.run(layers.get(layer).graph(), masks).bytes().asIntBuffer();
      for (int i = 0; i < count; i++) {
        pads.get(i).words(layer).put(products.slice(i * shape.outputs(), shape.outputs()));
        // This finds faults. The query's own check is what stops a forgery.
        if (!checks.isEmpty()
            && !checks
                .get(layer)
                .holdsMod32(
                    masks.bytes().asIntBuffer().slice(i * shape.inputs(), shape.inputs()),
                    pads.get(i).words(layer))) {
          throw new ServerFault("the provider's reply failed the check: it is faulty or lying");
        }
      }
    }
    return pads;
  }

  /** One layer's masks, a row for each pad. */
  private static TensorData masks(List<? extends Pad> pads, int layer, LinearShape shape) {
    TensorData masks = TensorData.allocate(DataType.INT32, pads.size(), shape.inputs());
    int length = Integer.BYTES * shape.inputs();
    for (int i = 0; i < pads.size(); i++) {
      pads.get(i).mask(layer, masks.bytes().array(), i * length, length);
    }
    return masks;
  }
}
