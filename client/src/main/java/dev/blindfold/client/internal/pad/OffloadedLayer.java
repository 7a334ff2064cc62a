package dev.blindfold.client.internal.pad;

import dev.blindfold.core.Backend;
import dev.blindfold.core.DataType;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.layer.IntegerLayer;
import dev.blindfold.core.layer.Window;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.List;

/** One layer's round trip: quantise, mask, send, unmask, check and scale back. */
final class OffloadedLayer {
  private final Step.Linear step;
  private final FusedSteps fused;
  private final int number;
  private final int limit;
  private final float[] scales;
  private final float[] biases;
  private final ReplyCheck check;

  OffloadedLayer(
      Step.Linear step, FusedSteps fused, int number, IntegerLayer layer, SecureRandom random) {
    this.step = step;
    this.fused = fused;
    this.number = number;
    this.limit = layer.limit();
    this.scales = layer.scales();
    this.biases = layer.biases();
    this.check = new ReplyCheck(layer, random);
  }

  ReplyCheck check() {
    return check;
  }

  /** How many of the plan's steps it does. */
  int stepsCovered() {
    return 1 + fused.count();
  }

  /** Runs the layer for a batch, and says whether every item's reply was right. */
  boolean run(Workspace work, List<Pad> pads, Backend server) {
    int batch = pads.size();
    int up = Integer.BYTES * check.secretTimesWeights.length;
    int down = Integer.BYTES * check.secret.length;
    for (int item = 0; item < batch; item++) {
      float[] x = work.floats[item][step.input()];
      double bound = work.ring.bound(x);
      work.noteBound(bound);
      work.inputScales[item] = bound / limit;
      pads.get(item).mask(number, work.request, item * up, up);
      work.expected[item] =
          work.ring.addQuantised(
              x, bound, limit, check.secretTimesWeights, work.request, item * up);
    }
    TensorData request =
        new TensorData(
            DataType.INT32,
            new int[] {batch, check.secretTimesWeights.length},
            ByteBuffer.wrap(work.request, 0, batch * up));
    ByteBuffer reply = server.runIn(work.reply, step.graph(), request).bytes();

    for (int item = 0; item < batch; item++) {
      pads.get(item).product(number, work.words);
      long actual =
          work.ring.unmask(
              reply.array(), reply.arrayOffset() + item * down, check.secret, work.words);
      // Whether this fails does not depend on x. What a wrong y does to the steps below might.
      if (actual != work.expected[item]) {
        return false;
      }
      finish(work.words, work.inputScales[item], work.floats[item][fused.output()]);
    }
    return true;
  }

  private void finish(int[] y, double inputScale, float[] out) {
    Window window = step.shape().window();
    int plane = window.outputs();
    if (fused.pool2x2()) {
      int rows = window.rows().outputs();
      int columns = window.columns().outputs();
      Pooling.max2x2(y, check.secret.length / plane, rows, columns);
      plane = (rows / 2) * (columns / 2);
    }
    Ring.dequantise(y, inputScale, scales, biases, plane, fused.relu(), out);
  }
}
