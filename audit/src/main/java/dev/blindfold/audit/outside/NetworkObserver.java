package dev.blindfold.audit.outside;

import dev.blindfold.audit.attack.Evidence;
import dev.blindfold.audit.attack.View;
import dev.blindfold.audit.attack.Words;
import dev.blindfold.audit.result.Finding;
import dev.blindfold.audit.truth.Device;
import dev.blindfold.audit.truth.Observer;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.image.Preprocessing;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The server that receives a {@link DeviceNetwork}'s output. */
public final class NetworkObserver implements Device, Observer {
  /** The device makes no answer of its own. */
  private static final float[][] NO_ANSWER = {{1}};

  private final DeviceNetwork network;
  private final Layout layout;
  private final boolean random;
  private Map<View, Words> views = Map.of();
  private long nanos;

  /** Runs the network on {@code trial}, a preprocessed input, to see what it sends. */
  public NetworkObserver(DeviceNetwork network, float[] trial) {
    TensorData first = network.run().apply(trial);
    this.network = network;
    this.layout = Layout.of(first.shape());
    this.random =
        Stream.generate(() -> network.run().apply(trial))
            .limit(Collections.max(Evidence.POOLS))
            .anyMatch(again -> !again.bytes().equals(first.bytes()));
    if (first.size() == 0) {
      throw new BadInputException(network.name() + " has an empty output, so nothing is sent");
    }
  }

  /** Whether one input gives different outputs, so that pooling them may pay. */
  public boolean isRandom() {
    return random;
  }

  /** What is kept of one query. */
  public double bytes() {
    return (double) Float.BYTES * Shapes.size(layout.shape());
  }

  /** The form in which inputs are rebuilt. */
  public Preprocessing scoredAs() {
    Preprocessing input = network.preprocessing();
    return input.columns() == null ? Thumbnails.of(input.shape(), layout) : input;
  }

  public List<String> notices() {
    return Stream.concat(
            Stream.of("Preprocessing: " + network.preprocessing()),
            Thumbnails.notices(network.preprocessing().shape(), scoredAs()).stream())
        .toList();
  }

  @Override
  public String name() {
    return Finding.SERVER;
  }

  @Override
  public int maxBatch() {
    return 1;
  }

  @Override
  public List<Observer> observers() {
    return List.of(this);
  }

  @Override
  public Map<View, Words> views(int item) {
    return views;
  }

  @Override
  public long[] gapNanos() {
    return new long[] {nanos};
  }

  @Override
  public float[][] query(float[][] inputs) {
    long start = System.nanoTime();
    TensorData sent = network.run().apply(inputs[0]);
    nanos = System.nanoTime() - start;
    if (sent.size() != Shapes.size(layout.shape())) {
      throw new BadInputException(
          network.name()
              + " sends more numbers for some inputs than for others, which is itself a leak; pad"
              + " its output to one size");
    }
    views = Map.of(View.RECEIVED, layout.words(numbers(sent)));
    return NO_ANSWER;
  }

  private float[] numbers(TensorData sent) {
    ByteBuffer bytes = sent.bytes();
    float[] values = new float[sent.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] =
          switch (sent.type()) {
            case BOOL, UINT8 -> bytes.get() & 0xff;
            case INT8 -> bytes.get();
            case INT16 -> bytes.getShort();
            case INT32 -> (float) bytes.getInt();
            case INT64 -> (float) bytes.getLong();
            case FP16 -> Float.float16ToFloat(bytes.getShort());
            case FP32 -> bytes.getFloat();
            case FP64 -> (float) bytes.getDouble();
          };
      if (!Float.isFinite(values[i])) {
        throw new BadInputException(
            network.name()
                + " gives "
                + values[i]
                + " for one of the inputs; check its preprocessing");
      }
    }
    return values;
  }
}
