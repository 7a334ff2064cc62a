package dev.blindfold.client.internal.mpc;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Json;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.core.model.OutputKind;
import dev.blindfold.core.mpc.Query;
import java.util.Arrays;

/**
 * All that the device holds of an {@code mpc} model.
 *
 * @param unit a preprocessed value is sent as a whole number of these, plus {@code zero}
 * @param scales what one integer of each output stands for
 */
public record MpcPlan(double unit, int zero, double[] scales, Ending ending) {
  public static final String FILE = "mpc.json";

  /** The network's last operator, which the device does. */
  public enum Ending {
    NONE,
    SOFTMAX,
    LOG_SOFTMAX,
    SIGMOID;

    /** Finite for any finite scores. */
    float[] apply(float[] scores) {
      float[] result =
          this == NONE || this == SIGMOID ? scores.clone() : OutputKind.LOGITS.read(scores);
      for (int i = 0; i < result.length; i++) {
        result[i] =
            switch (this) {
              case NONE, SOFTMAX -> result[i];
              case LOG_SOFTMAX -> (float) Math.log(result[i] + (double) Float.MIN_VALUE);
              case SIGMOID -> (float) (1 / (1 + Math.exp(-result[i])));
            };
      }
      return result;
    }
  }

  public static MpcPlan read(ClientFolder folder) {
    MpcPlan plan = Json.readStrictly(folder.read(FILE), MpcPlan.class, FILE);
    GraphSpec query = folder.manifest().graph(GraphSpec.PROGRAM);
    BadInputException.requireSound(
        plan.unit > 0
            && Arrays.stream(plan.scales).allMatch(scale -> Math.abs(scale) < 0x1p90)
            && plan.scales.length > 0
            && query.input().type() == DataType.INT8
            && query.output().type() == DataType.INT8
            && query.input().bytes() == Query.requestBytes(Encoding.sent(folder))
            && query.output().bytes() == Query.replyBytes(plan.scales.length),
        "the scales in " + FILE + " do not fit it");
    return plan;
  }
}
