package dev.blindfold.client.internal.hdc;

import dev.blindfold.client.internal.Protocol;
import dev.blindfold.core.Backend;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.ClientManifest;
import java.security.SecureRandom;
import java.util.List;
import java.util.stream.IntStream;

/** Multi-model inference: encode under a fresh private key, get every model's answer, keep one. */
public final class HdcProtocol implements Protocol {
  public static final String SIMILARITY = "similarity";

  private final SecureRandom random = new SecureRandom();
  private final ClientManifest manifest;
  private final HdcPlan plan;
  private final List<Encoder> encoders;
  private final Backend server;

  public HdcProtocol(ClientFolder folder, Backend server) {
    this.manifest = folder.manifest();
    this.plan = HdcPlan.read(folder);
    this.encoders = Encoder.all(folder);
    this.server = server;
  }

  @Override
  public int maxBatch() {
    return manifest.graph(SIMILARITY).maxBatch();
  }

  @Override
  public float[][] classify(float[][] inputs) {
    int[] keys =
        IntStream.generate(() -> random.nextInt(plan.models())).limit(inputs.length).toArray();
    TensorData request =
        Encoder.hashAll(i -> encoders.get(keys[i]), i -> Encoder.bytes(inputs[i]), inputs.length);
    float[][] cosines = server.run(SIMILARITY, request).floatRows(inputs.length * plan.models());
    return IntStream.range(0, inputs.length)
        .mapToObj(i -> {
          float[] logits = cosines[i * plan.models() + keys[i]];
          for (int c = 0; c < logits.length; c++) {
            logits[c] *= (float) plan.temperature();
          }
          return logits;
        })
        .toArray(float[][]::new);
  }
}
