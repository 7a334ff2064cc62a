package dev.blindfold.client;

import dev.blindfold.core.Backend;
import dev.blindfold.core.TensorData;
import java.util.concurrent.atomic.LongAdder;

/** The running totals behind {@link Statistics}. */
final class Meter {
  private final LongAdder inputs = new LongAdder();
  private final LongAdder stockPads = new LongAdder();
  private final LongAdder rounds = new LongAdder();
  private final LongAdder bytesUp = new LongAdder();
  private final LongAdder bytesDown = new LongAdder();

  void stockPads(int count) {
    stockPads.add(count);
  }

  void inputs(int count) {
    inputs.add(count);
  }

  void round(long up, long down) {
    rounds.increment();
    bytesUp.add(up);
    bytesDown.add(down);
  }

  /** {@code backend}, with its tensors counted. */
  Backend counting(Backend backend) {
    return (graph, input) -> {
      TensorData output = backend.run(graph, input);
      round(input.bytes().remaining(), output.bytes().remaining());
      return output;
    };
  }

  Statistics read() {
    return new Statistics(
        inputs.sum(), rounds.sum(), bytesUp.sum(), bytesDown.sum(), stockPads.sum());
  }
}
