package dev.blindfold.client.internal.split;

import dev.blindfold.client.internal.Protocol;
import dev.blindfold.core.Backend;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.model.ClientManifest;
import java.security.SecureRandom;

/** One split query: the first layers, fresh noise, the server's layers, and any last ones. */
public final class SplitProtocol implements Protocol {
  /** The device's first layers, M1 in the thesis. */
  public static final String HEAD = "head";

  /** The server's layers, M2 in the thesis. */
  public static final String BODY = "body";

  /** The device's last layers, if the network is cut twice. */
  public static final String TAIL = "tail";

  private static final int MAX_PIXELS_AT_ONCE = 1 << 16;

  private final SecureRandom random = new SecureRandom();
  private final ClientManifest manifest;
  private final Perturbation perturbation;
  private final Backend device;
  private final Backend server;

  public SplitProtocol(ClientFolder folder, Backend device, Backend server) {
    this.manifest = folder.manifest();
    this.perturbation = Perturbation.read(folder);
    this.device = device;
    this.server = server;
  }

  public static boolean hasTail(ClientManifest manifest) {
    return manifest.files().containsKey(TAIL + ".onnx");
  }

  @Override
  public int maxBatch() {
    return Math.max(
        1,
        Math.min(
            manifest.graph(BODY).maxBatch(),
            MAX_PIXELS_AT_ONCE
                / (manifest.preprocessing().height() * manifest.preprocessing().width())));
  }

  @Override
  public float[][] classify(float[][] inputs) {
    int count = inputs.length;
    float[][] features =
        device
            .run(
                HEAD,
                TensorData.ofFloats(
                    Shapes.batched(count, manifest.preprocessing().shape()), inputs))
            .floatRows(count);
    SecretRandom noise = new SecretRandom(random);
    for (int i = 0; i < count; i++) {
      BadInputException.requireSound(
          features[i].length == Shapes.size(perturbation.shape()),
          "its first layers do not fit its noise");
      features[i] = perturbation.apply(features[i], noise);
    }
    TensorData reply =
        server.run(
            BODY, TensorData.ofFloats(Shapes.batched(count, perturbation.shape()), features));
    return (hasTail(manifest) ? device.run(TAIL, reply) : reply).floatRows(count);
  }
}
