package dev.blindfold.audit.scheme;

import dev.blindfold.audit.attack.View;
import dev.blindfold.audit.attack.Words;
import dev.blindfold.audit.result.Finding;
import dev.blindfold.audit.truth.Device;
import dev.blindfold.audit.truth.Observer;
import dev.blindfold.client.internal.Protocol;
import dev.blindfold.core.Backend;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.layer.LinearShape;
import dev.blindfold.core.layer.Window;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The one server of a scheme whose device talks to a {@link Backend}. */
final class ServerObserver implements Device, Observer {
  /** Of a layer's masked words, which can be millions, this many are kept. */
  private static final int MAX_WORDS = 1_024;

  private final Transcript transcript;
  private final Protocol device;
  private final Map<String, LinearShape> layers;
  private List<Transcript.Round> rounds = List.of();

  ServerObserver(Backend server, Function<Backend, Protocol> device) {
    this(server, device, Map.of());
  }

  /** {@code layers} gives the shape behind each graph that takes masked words. */
  ServerObserver(
      Backend server, Function<Backend, Protocol> device, Map<String, LinearShape> layers) {
    this.transcript = new Transcript(server);
    this.device = device.apply(transcript);
    this.layers = layers;
  }

  @Override
  public String name() {
    return Finding.SERVER;
  }

  @Override
  public int maxBatch() {
    return device.maxBatch();
  }

  @Override
  public List<Observer> observers() {
    return List.of(this);
  }

  @Override
  public float[][] query(float[][] inputs) {
    transcript.take();
    float[][] scores = device.classify(inputs);
    rounds = transcript.take();
    return scores;
  }

  @Override
  public long[] gapNanos() {
    return rounds.stream().mapToLong(Transcript.Round::gapNanos).toArray();
  }

  @Override
  public Map<View, Words> views(int item) {
    if (rounds.isEmpty()) {
      return Map.of();
    }
    Transcript.Round first = rounds.getFirst();
    TensorData reply = rounds.getLast().reply();
    Map<View, Words> views =
        new HashMap<>(
            Map.of(
                View.RECEIVED,
                Words.of(first.request(), item, shape(first.request(), layers.get(first.graph()))),
                View.COMPUTED,
                Words.of(reply, item, shape(reply, null))));
    if (rounds.size() > 1) {
      int[] sample =
          rounds.stream()
              .skip(1)
              .flatMapToInt(
                  round -> spread(round.request(), item, Math.max(8, MAX_WORDS / rounds.size())))
              .toArray();
      views.put(
          View.LATER,
          new Words(first.request().type(), new int[] {sample.length}, new int[][] {sample}));
    }
    return views;
  }

  /** What is kept of one item: all of it, or its first planes of masked words. */
  private static int[] shape(TensorData tensor, @Nullable LinearShape layer) {
    int[] item = Arrays.copyOfRange(tensor.shape(), 1, tensor.shape().length);
    if (tensor.type() != DataType.INT32) {
      return item.length == 3 ? item : new int[] {Shapes.size(item)};
    }
    if (layer == null || layer.window().inputs() == 1) {
      return new int[] {Math.min(MAX_WORDS, Shapes.size(item))};
    }
    Window window = layer.window();
    return new int[] {
      Math.min(layer.inChannels(), Math.max(3, MAX_WORDS / window.inputs())),
      window.rows().inputs(),
      window.columns().inputs()
    };
  }

  /** At most {@code most} of an item's words, evenly spaced. */
  private static IntStream spread(TensorData tensor, int item, int most) {
    int length = tensor.size() / tensor.shape()[0];
    int count = Math.min(most, length);
    IntBuffer words = tensor.bytes().asIntBuffer();
    return IntStream.range(0, count)
        .map(i -> words.get(item * length + (int) ((long) i * length / count)));
  }
}
