package dev.blindfold.client.internal.pad;

import dev.blindfold.core.Backend;
import dev.blindfold.core.GraphRuntime;
import dev.blindfold.core.Graphs;
import dev.blindfold.core.layer.IntegerLayer;
import dev.blindfold.core.layer.KnownAnswers;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.testkit.Fixtures;
import java.util.Arrays;

/** The stored pad model, with an honest server and the means to query it in other ways. */
final class PadRig implements AutoCloseable {
  static final int INPUTS = 28 * 28;

  final ClientFolder model = ClientFolder.open(Fixtures.of("pad"));
  final PadPlan plan = PadPlan.read(model);
  final Graphs honest = model.serverHalf().load();
  final Graphs device = GraphRuntime.find().open(model::graph, 1);
  final PadSource freshPads = new PadMaker(plan, device);

  /** A protocol whose queries go to {@code server}; the first exchange is answered honestly. */
  PadProtocol protocol(Backend server, PadSource pads) {
    return new PadProtocol(
        model,
        device,
        (graph, input) ->
            (KnownAnswers.LAYERS.containsKey(graph) ? honest : server).run(graph, input),
        pads);
  }

  IntegerLayer layer(String graph) {
    Step.Linear step =
        plan.layers().stream().filter(layer -> layer.graph().equals(graph)).findAny().orElseThrow();
    return IntegerLayer.fromBytes(step.shape(), model.read(step.weightsFile()));
  }

  static float[] filled(float value) {
    float[] input = new float[INPUTS];
    Arrays.fill(input, value);
    return input;
  }

  @Override
  public void close() {
    honest.close();
    device.close();
  }
}
