package dev.blindfold.audit.scheme;

import dev.blindfold.audit.attack.Guess;
import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Signal;
import dev.blindfold.audit.split.GradientAttack;
import dev.blindfold.audit.truth.Judge;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.model.ClientManifest;
import dev.blindfold.train.loop.Augmentation;
import dev.blindfold.train.loop.Batches;
import dev.blindfold.train.loop.Recipe;
import dev.blindfold.train.loop.Trainer;
import dev.blindfold.train.net.Parameters;
import dev.blindfold.train.net.Torch;
import dev.blindfold.train.scheme.Settings;
import dev.blindfold.train.scheme.Task;
import dev.blindfold.train.split.SplitObjective;
import dev.blindfold.train.split.SplitSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.pytorch.Tensor;

/**
 * Simulates training a split model across the wire, with the private images among the training
 * data. Blindfold itself trains in one place, so these gradients are never sent and do not count
 * towards a verdict.
 */
final class GradientExchange implements Simulation {

  /** Multiply-adds of training before the gradients are recorded, at quick effort. */
  private static final double WORK = 3e11;

  @Override
  public String id() {
    return "gradients";
  }

  @Override
  public String title() {
    return "Gradients during split training";
  }

  @Override
  public Optional<String> obstacle(ClientManifest model) {
    return model.provenance().settings().has("preset")
        ? Optional.empty()
        : Optional.of("an imported network cannot be trained");
  }

  @Override
  public List<Guess> run(Judge judge) {
    Knowledge known = judge.known();
    Parameters parameters = new Parameters(known.seed());
    Batches training = known.training();
    SplitObjective objective =
        new SplitObjective(
            Settings.recorded(known.model().manifest().provenance(), SplitSettings.class),
            new Task(known.preprocessing(), known.classes(), training.size()),
            parameters);
    int count =
        (int)
            Math.min(
                training.size(),
                Math.max(64, WORK * known.effort().factor() / objective.multiplyAdds()));
    new Trainer(
            parameters,
            new Recipe(1, 32, 1e-3, 0, Recipe.Schedule.STEP, Augmentation.NONE),
            count,
            known.seed())
        .run((batch, random) -> objective.loss(training.inputs(batch), training.labels(batch)));
    List<Signal> rehearsed =
        gradients(objective, known, known.images().first(Math.min(count, 10_000)), training::label);
    List<Signal> victims =
        gradients(
            objective,
            known,
            judge.images().first(2 * known.effort().repeated()),
            i -> judge.labels()[i]);
    return IntStream.range(0, rehearsed.size())
        .boxed()
        .flatMap(cut ->
            GradientAttack.run(
                cut == 0 ? "cut" : "second cut", known, rehearsed.get(cut), victims.get(cut))
                .stream())
        .toList();
  }

  /** For each cut, each image's gradient scaled to length 1. */
  private static List<Signal> gradients(
      SplitObjective objective, Knowledge known, Signal images, IntUnaryOperator labels) {
    int size = Math.min(32, images.size());
    int count = images.size() / size * size;
    List<Signal> cuts = new ArrayList<>();
    List<float[][]> rows = List.of(new float[count][], new float[count][]);
    for (int from = 0; from < count; from += size) {
      int[] batch = IntStream.range(from, from + size).toArray();
      try (PointerScope scope = new PointerScope()) {
        List<Tensor> gradients =
            objective
                .exchange(
                    known.toInputs(images.tensor(batch)),
                    Torch.indices(Arrays.stream(batch).map(labels).toArray()))
                .gradients();
        for (int cut = 0; cut < gradients.size(); cut++) {
          Tensor flat = gradients.get(cut).flatten(1, -1);
          Tensor unit =
              flat.div(flat.square().sum(1).sqrt().clamp_min(Torch.scalar(1e-30)).unsqueeze(1));
          for (int i = 0; i < size; i++) {
            rows.get(cut)[from + i] = Torch.floats(unit.select(0, i));
          }
          if (from == 0) {
            cuts.add(
                Signal.of(Shapes.ints(gradients.get(cut).select(0, 0).shape()), rows.get(cut)));
          }
        }
      }
    }
    return cuts;
  }
}
