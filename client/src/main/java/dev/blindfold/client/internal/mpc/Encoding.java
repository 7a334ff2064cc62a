package dev.blindfold.client.internal.mpc;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Json;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.core.mpc.Program;
import dev.blindfold.core.table.Feature;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * What the device sends for a record of an imported model.
 *
 * @param exact whether every bit of each feature is sent, as trees need; if not, the features lie
 *     between −1 and 1, and are rounded as pixels are
 */
public record Encoding(List<Feature> features, boolean exact) {
  public static final String FILE = "features.json";

  /** The pieces of a float's 31 bits of size, lowest first, that each fit an input. */
  public static final int LIMBS = Math.ceilDiv(Integer.SIZE - 1, Program.INPUT_BITS);

  /**
   * An exact feature is the limbs of its size if it is positive, those if it is negative, and 1 if
   * it is NaN. The rest are zeros. Sizes are ordered as their bits are, and any two differ by less
   * than 2³¹, so the servers compare by one subtraction.
   */
  public static final int PARTS = 2 * LIMBS + 1;

  /** Nothing for a model whose inputs are sent as preprocessing leaves them. */
  public static Optional<Encoding> read(ClientFolder folder) {
    if (!folder.manifest().files().containsKey(FILE)) {
      return Optional.empty();
    }
    Encoding encoding = Json.readStrictly(folder.read(FILE), Encoding.class, FILE);
    int inputs = Shapes.size(folder.manifest().preprocessing().shape());
    BadInputException.requireSound(
        encoding.features.stream()
            .flatMapToInt(feature -> Arrays.stream(feature.sources()))
            .allMatch(source -> source >= 0 && source < inputs),
        FILE + " does not fit its columns");
    return Optional.of(encoding);
  }

  /** How many values a device sends for one input of any mpc model. */
  public static int sent(ClientFolder folder) {
    return read(folder)
        .map(Encoding::size)
        .orElse(Shapes.size(folder.manifest().preprocessing().shape()));
  }

  public int size() {
    return features.size() * (exact ? PARTS : 1);
  }

  public float[] apply(float[] inputs) {
    float[] values = new float[size()];
    for (int i = 0; i < features.size(); i++) {
      float value = features.get(i).apply(inputs);
      if (exact) {
        split(value, values, i * PARTS);
      } else {
        values[i] = value;
      }
    }
    return values;
  }

  private static void split(float value, float[] parts, int at) {
    int bits = Float.floatToRawIntBits(value);
    int missing = Feature.nanMask(bits);
    int size = bits & Integer.MAX_VALUE & ~missing;
    int negative = bits >> 31;
    for (int i = 0; i < LIMBS; i++) {
      int limb = (size >> (i * Program.INPUT_BITS)) & ((1 << Program.INPUT_BITS) - 1);
      parts[at + i] = (float) (limb & ~negative);
      parts[at + LIMBS + i] = (float) (limb & negative);
    }
    parts[at + 2 * LIMBS] = (float) -missing;
  }
}
