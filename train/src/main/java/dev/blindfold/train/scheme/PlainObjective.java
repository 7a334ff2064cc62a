package dev.blindfold.train.scheme;

import dev.blindfold.compile.ImportTarget;
import dev.blindfold.compile.ModelWriter;
import dev.blindfold.compile.onnx.TracedGraph;
import dev.blindfold.core.Input;
import dev.blindfold.train.loop.Recipe;
import dev.blindfold.train.net.Network;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.bytedeco.pytorch.Tensor;

/** Plain cross-entropy on one network, which then takes the path of an imported one. */
public record PlainObjective(
    Record settings,
    Recipe recipe,
    Network network,
    Function<List<Input>, ImportTarget> target,
    Task task)
    implements Objective {
  @Override
  public Tensor loss(Tensor inputs, Tensor labels) {
    return task.balance().loss(network.forward(inputs, true), labels);
  }

  @Override
  public Map<String, Tensor> logits(Tensor inputs) {
    return Map.of(ACCURACY, network.forward(inputs, false));
  }

  @Override
  public ModelWriter compile(List<Input> samples) {
    return target.apply(samples).compile(new TracedGraph(network.onnx()), task.input());
  }
}
