package dev.blindfold.client.internal.pad;

import dev.blindfold.client.internal.Protocol;
import dev.blindfold.client.internal.ServerFault;
import dev.blindfold.core.Backend;
import dev.blindfold.core.Graphs;
import dev.blindfold.core.TensorSpec;
import dev.blindfold.core.layer.KnownAnswers;
import dev.blindfold.core.model.ClientFolder;
import java.security.SecureRandom;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One query under the one-time pad: a round trip for each offloaded layer, shared by the batch. */
public final class PadProtocol implements Protocol {
  /** What a batch's values and pads may take up; past this it is split. */
  private static final long MAX_BATCH_BYTES = 96 << 20;

  private final SecureRandom random = new SecureRandom();
  private final ClientFolder folder;
  private final PadPlan plan;
  private final Graphs device;
  private final Backend server;
  private final PadSource pads;
  private final int maxBatch;
  private final Deque<Workspace> workspaces = new ConcurrentLinkedDeque<>();
  private @Nullable List<OffloadedLayer> layers;

  public PadProtocol(ClientFolder folder, Graphs device, Backend server, PadSource pads) {
    this.folder = folder;
    this.plan = PadPlan.read(folder);
    this.device = device;
    this.server = server;
    this.pads = pads;
    long bytes = 2 * plan.padBytes() + plan.values().stream().mapToLong(TensorSpec::bytes).sum();
    long room = Math.min(MAX_BATCH_BYTES, Runtime.getRuntime().maxMemory() / 8);
    this.maxBatch = Math.clamp(room / bytes, 1, folder.manifest().maxBatch());
    for (Step step : plan.steps()) {
      if (step instanceof Step.Fragment fragment) {
        device.load(fragment.graph());
      }
    }
    if (!plan.layers().isEmpty() && !KnownAnswers.exact(server)) {
      throw new ServerFault(
          "the server's integer arithmetic is not exact: it got known answers wrong. Host the model"
              + " on a CPU with ONNX Runtime, as blindfold serve does");
    }
    layers();
  }

  @Override
  public int maxBatch() {
    return maxBatch;
  }

  @Override
  public float[][] classify(float[][] inputs) {
    Workspace kept = workspaces.poll();
    Workspace work =
        kept != null && kept.floats.length >= inputs.length
            ? kept
            : new Workspace(plan, inputs.length);
    List<OffloadedLayer> offloaded = layers();
    List<Pad> spent = offloaded.isEmpty() ? List.of() : pads.take(inputs.length);
    try {
      work.start(inputs);
      runSteps(work, inputs.length, offloaded.iterator(), spent);
    } finally {
      spent.forEach(Pad::release);
    }
    try {
      work.finish();
      return IntStream.range(0, inputs.length)
          .mapToObj(item -> work.floats[item][plan.output()].clone())
          .toArray(float[][]::new);
    } finally {
      workspaces.push(work);
    }
  }

  private void runSteps(Workspace work, int batch, Iterator<OffloadedLayer> next, List<Pad> spent) {
    for (int at = 0; at < plan.steps().size(); ) {
      at +=
          switch (plan.steps().get(at)) {
            case Step.Kernel kernel -> {
              for (int item = 0; item < batch; item++) {
                kernel.run(work.floats[item]);
              }
              yield 1;
            }
            case Step.Fragment fragment -> {
              work.run(fragment, batch, device);
              yield 1;
            }
            case Step.Linear _ -> offload(next.next(), work, spent);
          };
    }
  }

  private int offload(OffloadedLayer layer, Workspace work, List<Pad> spent) {
    if (!layer.run(work, spent, server)) {
      replaceChecks();
      spent.forEach(Pad::requireIntact);
      throw new ServerFault(
          "the server's reply failed the check, so there is no answer: the server, or whoever made"
              + " the pad, is faulty or lying");
    }
    return layer.stepsCovered();
  }

  /** The layers with their check vectors, which are made here and never stored. */
  synchronized List<OffloadedLayer> layers() {
    if (layers == null) {
      List<Step.Linear> steps = plan.layers();
      int[] places =
          IntStream.range(0, plan.steps().size())
              .filter(at -> plan.steps().get(at) instanceof Step.Linear)
              .toArray();
      layers =
          IntStream.range(0, steps.size())
              .parallel()
              .mapToObj(i ->
                  new OffloadedLayer(
                      steps.get(i),
                      FusedSteps.after(plan, places[i]),
                      i,
                      steps.get(i).read(folder),
                      random))
              .toList();
    }
    return layers;
  }

  /** A refusal tells the server something about the vectors, so they are replaced. */
  private synchronized void replaceChecks() {
    layers = null;
  }
}
