package dev.blindfold.train.scheme;

import dev.blindfold.data.Example;
import dev.blindfold.train.net.Torch;
import java.util.List;
import org.bytedeco.pytorch.Tensor;

/**
 * Makes each class count as much as any other, however rare it is. The loss adds the logarithm of
 * each class's share to its score, so the network has no need to learn the shares, and answers as
 * if they were equal (Menon et al., "Long-tail learning via logit adjustment").
 */
public final class ClassBalance {

  /** The setting that turns it off. */
  public static final String SETTING = "balance";

  /** Every example counts alike. */
  public static final ClassBalance NONE = new ClassBalance(new float[0]);

  private final float[] logShares;

  private ClassBalance(float[] logShares) {
    this.logShares = logShares;
  }

  public static ClassBalance of(List<Example> examples, int classes) {
    int[] counts = new int[classes];
    examples.forEach(example -> counts[example.label()]++);
    float[] logShares = new float[classes];
    for (int i = 0; i < classes; i++) {
      // A class without examples must learn to lose.
      logShares[i] = counts[i] == 0 ? 0 : (float) Math.log((double) counts[i] / examples.size());
    }
    return new ClassBalance(logShares);
  }

  public boolean isOn() {
    return logShares.length > 0;
  }

  /** Cross-entropy. */
  public Tensor loss(Tensor logits, Tensor labels) {

    return Torch.crossEntropy(
        isOn() ? logits.add(Torch.tensor(new int[] {logShares.length}, logShares)) : logits,
        labels,
        0);
  }
}
