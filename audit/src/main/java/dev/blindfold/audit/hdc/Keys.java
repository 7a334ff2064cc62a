package dev.blindfold.audit.hdc;

import dev.blindfold.audit.attack.Knowledge;
import dev.blindfold.audit.attack.Signal;
import dev.blindfold.client.internal.hdc.Encoder;
import dev.blindfold.train.net.Torch;
import java.util.List;
import java.util.stream.IntStream;
import org.bytedeco.pytorch.LongOptional;
import org.bytedeco.pytorch.Tensor;

/** What an attacker can work out about the keys, whose item memories are public. */
final class Keys {
  private Keys() {}

  /** The attacker's images under one key. */
  static Signal hashed(Knowledge known, Encoder encoder) {
    return new Signal(
        new int[] {encoder.memory().dimensions()},
        known.training().size(),
        i -> {
          byte[] hashed = encoder.hashed(Encoder.bytes(known.training().input(i)));
          float[] row = new float[hashed.length];
          for (int d = 0; d < row.length; d++) {
            row[d] = hashed[d];
          }
          return row;
        });
  }

  static List<Encoder> encoders(Knowledge known) {
    return Encoder.all(known.model());
  }

  /** For each query, the key under which it is most like any of some of the attacker's images. */
  static int[] guess(Knowledge known, Signal received) {
    List<Encoder> encoders = encoders(known);
    Tensor examples =
        Torch.cat(
            0,
            encoders.stream()
                .map(encoder -> hashed(known, encoder).first(200).tensor())
                .toArray(Tensor[]::new));
    Signal keys =
        received.map(batch ->
            batch
                .matmul(examples.t())
                .square()
                .reshape(batch.size(0), encoders.size(), -1)
                .sum(2)
                .argmax(new LongOptional(1), true));
    return IntStream.range(0, keys.size()).map(i -> (int) keys.row(i)[0]).toArray();
  }
}
