package dev.blindfold.train.scheme;

import dev.blindfold.compile.ModelWriter;
import dev.blindfold.core.Input;
import dev.blindfold.train.loop.Recipe;
import java.util.List;
import java.util.Map;
import org.bytedeco.pytorch.Tensor;

/** What one scheme trains, and how it packs the result. */
public interface Objective {
  /** The name under which {@link #logits} gives the model's own answers. */
  String ACCURACY = "accuracy";

  /** The scheme's settings record. */
  Record settings();

  Recipe recipe();

  /** The loss of a training batch. */
  Tensor loss(Tensor inputs, Tensor labels);

  /** Class scores to validate: the model's, and those of anything trained beside it, by name. */
  Map<String, Tensor> logits(Tensor inputs);

  /**
   * Packs the result. The {@code samples} are from the training data, for a scheme that fixes
   * scales.
   */
  ModelWriter compile(List<Input> samples);
}
