package dev.blindfold.audit.control;

import dev.blindfold.audit.attack.Signal;
import dev.blindfold.core.Argmax;
import dev.blindfold.core.Progress;
import dev.blindfold.core.model.ClientManifest;
import dev.blindfold.data.Example;
import dev.blindfold.train.csps.CspsNetworks;
import dev.blindfold.train.csps.CspsSettings;
import dev.blindfold.train.loop.Batches;
import dev.blindfold.train.loop.Recipe;
import dev.blindfold.train.loop.Trainer;
import dev.blindfold.train.net.Network;
import dev.blindfold.train.net.Parameters;
import dev.blindfold.train.net.Torch;
import java.util.List;
import java.util.stream.IntStream;
import org.bytedeco.javacpp.PointerScope;

/** A CSPS model's prediction network, trained afresh on the images themselves. */
public final class PredictorAlone {
  private PredictorAlone() {}

  /** On {@code test}, after the model's own recipe on {@code train}. */
  public static double accuracy(
      ClientManifest model, List<Example> train, List<Example> test, Progress progress) {
    CspsSettings settings = CspsSettings.recorded(model.provenance());
    Recipe recipe = settings.recipe();
    int[] shape = model.preprocessing().shape();
    Batches taught = new Batches(train, model.preprocessing(), progress);
    Batches tested = new Batches(test, model.preprocessing(), progress);
    try (PointerScope scope = new PointerScope()) {
      Parameters parameters = new Parameters(0);
      Network predictor =
          new Network(
              CspsNetworks.predictor(settings, shape, model.classes().size()), shape, parameters);
      Trainer trainer = new Trainer(parameters, recipe, taught.size(), 0);
      for (int epoch = 0; epoch < recipe.epochs(); epoch++) {
        trainer.epoch(
            epoch,
            (batch, random) ->
                Torch.crossEntropy(
                    predictor.forward(taught.inputs(batch, recipe.augmentation(), random), true),
                    taught.labels(batch),
                    0),
            () -> {});
        progress.update("Training the predictor alone", epoch + 1L, recipe.epochs());
      }
      Signal scores =
          new Signal(shape, tested.size(), tested::input)
              .map(batch -> predictor.forward(batch, false));
      return (double)
              IntStream.range(0, tested.size())
                  .filter(i -> Argmax.of(scores.row(i)) == tested.label(i))
                  .count()
          / tested.size();
    }
  }
}
