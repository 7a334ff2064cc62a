package dev.blindfold.client.internal.csps;

import dev.blindfold.core.Json;
import dev.blindfold.core.model.ClientFolder;

/**
 * How a model binds. Only an ablation stores one.
 *
 * @param projection whether a convolution's secrets have magnitude 1 at every frequency
 * @param projectsSecret whether the reply is smaller than the image, so that a network shrinks the
 *     secret to fit it
 */
public record CspsPlan(Binding.Kind binding, boolean projection, boolean projectsSecret) {
  public static final String FILE = "csps.json";
  public static final CspsPlan PAPER = new CspsPlan(Binding.Kind.HRR_2D, true, false);

  public static CspsPlan read(ClientFolder folder) {
    return folder.manifest().files().containsKey(FILE)
        ? Json.readStrictly(folder.read(FILE), CspsPlan.class, FILE)
        : PAPER;
  }

  public Binding bindingFor(int[] shape) {
    return Bindings.of(binding, projection, shape);
  }
}
