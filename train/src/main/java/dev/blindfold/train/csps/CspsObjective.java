package dev.blindfold.train.csps;

import dev.blindfold.compile.ModelWriter;
import dev.blindfold.compile.csps.CspsCompiler;
import dev.blindfold.core.Input;
import dev.blindfold.train.loop.Recipe;
import dev.blindfold.train.net.Layer;
import dev.blindfold.train.net.Network;
import dev.blindfold.train.net.Parameters;
import dev.blindfold.train.net.Torch;
import dev.blindfold.train.scheme.Objective;
import dev.blindfold.train.scheme.Task;
import java.util.List;
import java.util.Map;
import org.bytedeco.pytorch.Tensor;
import org.jspecify.annotations.Nullable;

/**
 * Algorithm 1: the prediction network learns from the unbound reply, the adversary from the raw
 * one.
 */
public final class CspsObjective implements Objective {
  private final CspsSettings settings;
  private final TorchBinding binding;
  private final Network backbone;
  private final Network predictor;
  private final Network adversary;
  private final @Nullable Network projector;

  public CspsObjective(CspsSettings settings, Task task, Parameters parameters) {
    int[] shape = task.input().shape();
    // The device must be able to bind what is trained here.
    settings.plan().bindingFor(shape);
    Layer classifier = CspsNetworks.predictor(settings, shape, task.classes());
    this.settings = settings;
    this.binding = new TorchBinding(settings.binding(), settings.projection());
    this.backbone = new Network(CspsNetworks.server(settings, shape), shape, parameters);
    this.predictor = new Network(classifier, backbone.outputShape(), parameters);
    this.adversary = new Network(classifier, backbone.outputShape(), parameters);
    this.projector =
        settings.plan().projectsSecret()
            ? new Network(CspsNetworks.projector(), shape, parameters)
            : null;
  }

  /** Class scores with and without the secret. */
  record Answers(Tensor predictor, Tensor adversary) {}

  Answers forward(Tensor inputs, Tensor keys, boolean training) {
    Tensor reply = backbone.forward(binding.bind(inputs, keys), training);
    Tensor replyKeys =
        projector == null
            ? keys
            : binding.key(projector.forward(binding.values(keys, inputs), training));
    return new Answers(
        predictor.forward(binding.unbind(reply, replyKeys), training),
        adversary.forward(Torch.reverseGradient(reply, settings.reversal()), training));
  }

  @Override
  public Record settings() {
    return settings;
  }

  @Override
  public Recipe recipe() {
    return settings.recipe();
  }

  @Override
  public Tensor loss(Tensor inputs, Tensor labels) {
    Answers answers = forward(inputs, binding.draw(inputs), true);
    return Torch.crossEntropy(answers.predictor(), labels, 0)
        .add(Torch.crossEntropy(answers.adversary(), labels, 0));
  }

  @Override
  public Map<String, Tensor> logits(Tensor inputs) {
    Answers answers = forward(inputs, binding.draw(inputs), false);
    return Map.of(ACCURACY, answers.predictor(), "adversary_accuracy", answers.adversary());
  }

  @Override
  public ModelWriter compile(List<Input> samples) {
    return CspsCompiler.compile(
        settings.plan(),
        backbone.part(),
        projector == null ? null : projector.part(),
        predictor.part());
  }
}
