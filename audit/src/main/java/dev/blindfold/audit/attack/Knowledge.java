package dev.blindfold.audit.attack;

import static java.util.Objects.requireNonNull;

import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.train.loop.Batches;
import dev.blindfold.train.net.Torch;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import org.bytedeco.pytorch.Tensor;
import org.jspecify.annotations.Nullable;

/**
 * What an attacker brings: labelled examples, and the traffic that the first of them make.
 *
 * @param held what it has besides if the model is one of Blindfold's
 */
public record Knowledge(
    Labelled examples, Evidence rehearsal, Effort effort, long seed, @Nullable Held held) {
  /** The whole model, and the examples as it takes them. */
  public record Held(ClientFolder model, Batches training) {}

  public ClientFolder model() {
    return requireNonNull(held).model();
  }

  public Batches training() {
    return requireNonNull(held).training();
  }

  public Preprocessing preprocessing() {
    return model().manifest().preprocessing();
  }

  public int classes() {
    return examples.classes().size();
  }

  /** The labels of some of the examples. */
  public Tensor labels(int[] batch) {
    return Torch.indices(Arrays.stream(batch).map(i -> examples.labels()[i]).toArray());
  }

  /** The same, with the examples labelled in another way. */
  public Knowledge with(Labelled other) {
    return new Knowledge(other, rehearsal, effort, seed, held);
  }

  public boolean has(Need need) {
    return switch (need) {
      case INPUTS -> examples.inputs() != null;
      case CHOSEN_QUERIES -> !rehearsal.blanks().views().isEmpty();
    };
  }

  /** Whether the observer that it works for has this view. */
  public boolean sees(View view) {
    return rehearsal.queries().views().containsKey(view);
  }

  /** The training images, from 0 to 1. */
  public Signal images() {
    return examples.images();
  }

  /** The training images as the network takes them. */
  public Signal inputs() {
    return new Signal(preprocessing().shape(), training().size(), training()::input);
  }

  /** From the network's inputs back to pixels from 0 to 1. */
  public Tensor toPixels(Tensor inputs) {
    Tensor pixels =
        inputs
            .sub(perChannel(preprocessing()::offset))
            .div(perChannel(c -> 255 * preprocessing().gain(c)));
    return preprocessing().bgr() ? pixels.flip(1) : pixels;
  }

  /** The inverse of {@link #toPixels}. */
  public Tensor toInputs(Tensor pixels) {
    return (preprocessing().bgr() ? pixels.flip(1) : pixels)
        .mul(perChannel(c -> 255 * preprocessing().gain(c)))
        .add(perChannel(preprocessing()::offset));
  }

  private Tensor perChannel(IntToDoubleFunction value) {
    float[] values = new float[preprocessing().channels()];
    for (int c = 0; c < values.length; c++) {
      values[c] = (float) value.applyAsDouble(c);
    }
    return Torch.tensor(new int[] {values.length, 1, 1}, values);
  }
}
