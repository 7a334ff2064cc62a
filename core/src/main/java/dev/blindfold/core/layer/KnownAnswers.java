package dev.blindfold.core.layer;

import dev.blindfold.core.Backend;
import dev.blindfold.core.DataType;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.crypto.Keystream;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * The first exchange with a host: tiny public layers with extreme weights, on a public input. A
 * host that gets these wrong saturates or rounds. One that gets them right and a query wrong is
 * faulty or lying.
 */
public final class KnownAnswers {
  private static final Window.Axis AXIS = new Window.Axis(4, 4, 3, 1, 1, 1);
  private static final int CHANNELS = 32;

  /** By graph name: one for each of the two ways in which a server computes a layer. */
  public static final Map<String, IntegerLayer> LAYERS =
      Collections.unmodifiableMap(
          new TreeMap<>(Map.of("exactness", layer(1), "exactness-grouped", layer(2))));

  private KnownAnswers() {}

  private static IntegerLayer layer(int groups) {
    LinearShape shape = new LinearShape(1, CHANNELS, 4, groups, new Window(AXIS, AXIS));
    byte[] weights = new byte[shape.weights()];
    for (int i = 0; i < weights.length; i++) {
      int channel = i / shape.fanIn();
      weights[i] = (byte) (channel % 2 == 1 ? 37 * i | 1 : channel == 0 ? 127 : -127);
    }
    return new IntegerLayer(shape, weights, new float[4], new float[4]);
  }

  /** Whether {@code host} gives the exact answers. */
  public static boolean exact(Backend host) {
    for (Map.Entry<String, IntegerLayer> layer : LAYERS.entrySet()) {
      // Among this many uniform bytes, plenty of neighbours are large enough to saturate 16 bits.
      LinearShape shape = layer.getValue().shape();
      TensorData input = TensorData.allocate(DataType.INT32, 1, shape.inputs());
      new Keystream(new byte[Keystream.SEED_BYTES])
          .fill(shape.groups(), input.bytes().array(), 0, input.bytes().remaining());
      if (!Arrays.equals(
          host.run(layer.getKey(), input).ints(), layer.getValue().apply(input.ints()))) {
        return false;
      }
    }
    return true;
  }
}
