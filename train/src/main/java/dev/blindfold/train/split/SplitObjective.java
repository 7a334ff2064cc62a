package dev.blindfold.train.split;

import static dev.blindfold.train.net.Layers.sequence;
import static dev.blindfold.train.net.Layers.unitPower;
import static dev.blindfold.train.net.Weighted.batchNorm;
import static dev.blindfold.train.net.Weighted.conv;
import static dev.blindfold.train.net.Weighted.dense;

import dev.blindfold.compile.ModelWriter;
import dev.blindfold.compile.split.SplitCompiler;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Input;
import dev.blindfold.train.loop.Recipe;
import dev.blindfold.train.net.Layer;
import dev.blindfold.train.net.Network;
import dev.blindfold.train.net.Parameters;
import dev.blindfold.train.net.Stage;
import dev.blindfold.train.net.Torch;
import dev.blindfold.train.scheme.Objective;
import dev.blindfold.train.scheme.Task;
import java.util.List;
import java.util.Map;
import org.bytedeco.pytorch.Tensor;
import org.jspecify.annotations.Nullable;

/** Split training: each part learns only from the values and the gradients that cross its cuts. */
public final class SplitObjective implements Objective {
  private static final double SMOOTHING = 0.1;

  private final SplitSettings settings;
  private final Network head;
  private final Network body;
  private final @Nullable Network tail;
  private final NoiseLayer noise;

  /**
   * One training batch's trip.
   *
   * @param loss the task's, whose gradient is left for the device's first layers only
   * @param gradients what crosses each cut backwards, from the first cut on
   */
  public record Exchange(Tensor loss, List<Tensor> gradients) {}

  public SplitObjective(SplitSettings settings, Task task, Parameters parameters) {
    List<Stage> stages = settings.stages(task.classes());
    int first = after(settings.cut(), "cut", stages, 0);
    int second =
        settings.secondCut().equals(SplitSettings.NO_CUT)
            ? stages.size()
            : after(settings.secondCut(), "second_cut", stages, first);
    Layer projection =
        (shape, made) ->
            (settings.channels() == 0
                    ? sequence()
                    : sequence(
                        shape.length == 3
                            ? conv(settings.channels(), 1, 1, false)
                            : dense(settings.channels()),
                        batchNorm()))
                .lower(shape, made);
    this.settings = settings;
    this.head =
        new Network(
            sequence(
                Stage.joined(stages.subList(0, first)),
                projection,
                settings.normalise() ? unitPower() : sequence()),
            task.input().shape(),
            parameters);
    this.body =
        new Network(Stage.joined(stages.subList(first, second)), head.outputShape(), parameters);
    this.tail =
        second == stages.size()
            ? null
            : new Network(
                Stage.joined(stages.subList(second, stages.size())),
                body.outputShape(),
                parameters);
    this.noise = new NoiseLayer(settings, head.outputShape(), parameters);
  }

  /** How many stages come up to and including the one called {@code name}. */
  private static int after(String name, String setting, List<Stage> stages, int from) {
    List<String> names = stages.subList(from, stages.size() - 1).stream().map(Stage::name).toList();
    if (!names.contains(name)) {
      throw new BadInputException(setting + " cannot be " + name + "; choose from " + names);
    }
    return from + names.indexOf(name) + 1;
  }

  /** Runs the batch forwards through every part, and backwards as far as the first cut. */
  public Exchange exchange(Tensor inputs, Tensor labels) {
    Tensor sent = noise.apply(head.forward(inputs, true), true);
    Tensor received = sent.detach().set_requires_grad(true);
    Tensor reply = body.forward(received, true);
    Tensor returned = reply.detach().set_requires_grad(true);
    Tensor loss =
        Torch.crossEntropy(
            tail == null ? returned : tail.forward(returned, true), labels, SMOOTHING);
    Torch.backward(loss);
    Torch.backward(reply.mul(returned.grad()).sum());
    Tensor carried = sent.mul(received.grad()).sum();
    return new Exchange(
        carried.sub(carried.detach()).add(loss.detach()),
        tail == null ? List.of(received.grad()) : List.of(received.grad(), returned.grad()));
  }

  @Override
  public Tensor loss(Tensor inputs, Tensor labels) {
    // Only the penalty's gradient counts; its value would drown the task's in the progress lines.
    Tensor penalty = noise.penalty();
    return exchange(inputs, labels).loss().add(penalty.sub(penalty.detach()));
  }

  @Override
  public Map<String, Tensor> logits(Tensor inputs) {
    Tensor reply = body.forward(noise.apply(head.forward(inputs, false), false), false);
    return Map.of(ACCURACY, tail == null ? reply : tail.forward(reply, false));
  }

  @Override
  public Record settings() {
    return settings;
  }

  @Override
  public Recipe recipe() {
    return settings.recipe();
  }

  public long multiplyAdds() {
    return head.multiplyAdds() + body.multiplyAdds();
  }

  @Override
  public ModelWriter compile(List<Input> samples) {
    return SplitCompiler.compile(
        head.part(),
        noise.deployed(),
        body.part(),
        tail == null ? null : tail.part(),
        settings.noise() == SplitSettings.Noise.FIXED);
  }
}
