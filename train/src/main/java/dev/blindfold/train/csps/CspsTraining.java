package dev.blindfold.train.csps;

import dev.blindfold.compile.pad.Placement;
import dev.blindfold.train.net.Layer;
import dev.blindfold.train.net.Layers;
import dev.blindfold.train.net.Network;
import dev.blindfold.train.net.Parameters;
import dev.blindfold.train.scheme.Objective;
import dev.blindfold.train.scheme.PlainObjective;
import dev.blindfold.train.scheme.Preset;
import dev.blindfold.train.scheme.SchemeTraining;
import dev.blindfold.train.scheme.Settings;
import dev.blindfold.train.scheme.Task;
import java.util.Map;

/** The paper's algorithm 1, or its Base. */
public final class CspsTraining implements SchemeTraining {
  @Override
  public boolean takesTables() {
    return false;
  }

  @Override
  public boolean takesRawBytes() {
    return false;
  }

  @Override
  public Objective objective(
      Preset preset, Map<String, String> given, Task task, Parameters parameters, long seed) {
    CspsSettings settings = Settings.override(CspsPresets.of(preset, task), given);
    if (!settings.base()) {
      return new CspsObjective(settings, task, parameters);
    }
    // Base has no secret and no adversary. Sent as CSPS it would hide nothing, so it becomes a pad
    // model.
    int[] shape = task.input().shape();
    Layer layers =
        Layers.sequence(
            CspsNetworks.backbone(settings, shape),
            CspsNetworks.predictor(settings, shape, task.classes()));
    return new PlainObjective(
        settings,
        settings.recipe(),
        new Network(layers, shape, parameters),
        _ -> new Placement(Placement.Offload.AUTO, null),
        task);
  }
}
