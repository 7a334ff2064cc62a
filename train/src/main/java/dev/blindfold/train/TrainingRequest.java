package dev.blindfold.train;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Scheme;
import dev.blindfold.core.image.Size;
import dev.blindfold.train.scheme.Preset;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What to train.
 *
 * @param settings values that replace the preset's, by name
 * @param limit the most training examples to use
 * @param size the input's height and width, or null to follow the images
 * @param seed fixes training, and never a deployed secret
 * @param resume whether to go on from a checkpoint
 */
public record TrainingRequest(
    Scheme scheme,
    Preset preset,
    Map<String, String> settings,
    int limit,
    @Nullable Size size,
    long seed,
    boolean resume) {
  private static final int MAX_SIDE = 512;

  public TrainingRequest {
    BadInputException.requireRange("the limit", limit, 1, Integer.MAX_VALUE);
    if (size != null) {
      BadInputException.requireRange(
          "the size's longer side", Math.max(size.width(), size.height()), 1, MAX_SIDE);
    }
  }

  /** The fast preset on all of the data, with some settings replaced. */
  public static TrainingRequest of(Scheme scheme, Map<String, String> settings) {
    return new TrainingRequest(scheme, Preset.FAST, settings, Integer.MAX_VALUE, null, 0, false);
  }

  TrainingRequest with(Map<String, String> others) {
    return new TrainingRequest(scheme, preset, others, limit, size, seed, resume);
  }
}
