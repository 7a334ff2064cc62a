package dev.blindfold.core.layer;

import dev.blindfold.core.BadInputException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A linear layer with 8-bit weights: the real output is {@code scale × (W x) + bias} for each
 * output channel.
 *
 * @param weights laid out as output channel, input channel of its group, tap
 */
public record IntegerLayer(LinearShape shape, byte[] weights, float[] scales, float[] biases) {

  /** Rounds each output channel's weights to whole steps from -127 to 127. */
  public static IntegerLayer quantise(LinearShape shape, float[] weights, float[] biases) {
    int fanIn = shape.fanIn();
    byte[] integers = new byte[weights.length];
    float[] scales = new float[shape.outChannels()];
    for (int o = 0; o < scales.length; o++) {
      double largest = Double.MIN_NORMAL;
      for (int i = o * fanIn; i < (o + 1) * fanIn; i++) {
        largest = Math.max(largest, Math.abs(weights[i]));
      }
      scales[o] = (float) (largest / 127);
      for (int i = o * fanIn; i < (o + 1) * fanIn; i++) {
        integers[i] = (byte) Math.round(weights[i] / largest * 127);
      }
    }
    return new IntegerLayer(shape, integers, scales, biases);
  }

  /** Reads what {@link #toBytes} wrote. */
  public static IntegerLayer fromBytes(LinearShape shape, byte[] file) {
    int channels = shape.outChannels();
    if (file.length != 2L * Float.BYTES * channels + shape.weights()) {
      throw new BadInputException("the model is damaged: a layer's weights do not fit its shape");
    }
    float[] scales = new float[channels];
    float[] biases = new float[channels];
    ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().get(scales).get(biases);
    return new IntegerLayer(
        shape, Arrays.copyOfRange(file, 2 * Float.BYTES * channels, file.length), scales, biases);
  }

  /** The scales and the biases as little-endian floats, and then the weights. */
  public byte[] toBytes() {
    int head = 2 * Float.BYTES * scales.length;
    ByteBuffer file = ByteBuffer.allocate(head + weights.length).order(ByteOrder.LITTLE_ENDIAN);
    file.asFloatBuffer().put(scales).put(biases);
    return file.put(head, weights).array();
  }

  /** The largest input magnitude at which no output can overflow 32 bits. */
  public int limit() {
    return (int) (Integer.MAX_VALUE / heaviest());
  }

  /** The largest sum of the sizes of one output's weights, and at least 1. */
  public long heaviest() {
    long heaviest = 1;
    int fanIn = shape.fanIn();
    for (int o = 0; o < shape.outChannels(); o++) {
      heaviest = Math.max(heaviest, sumOfSizes(o * fanIn, (o + 1) * fanIn));
    }
    return heaviest;
  }

  private long sumOfSizes(int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      sum += Math.abs(weights[i]);
    }
    return sum;
  }

  /** W x mod 2³², straight from the definition. Servers are held to this. */
  public int[] apply(int[] x) {
    Window window = shape.window();
    int[] sources = window.sources();
    int taps = window.taps();
    int positions = window.outputs();
    int plane = window.inputs();
    int fanIn = shape.fanIn();
    int[] y = new int[shape.outputs()];
    for (int at = 0; at < y.length; at++) {
      int position = at % positions;
      int o = at / positions % shape.outChannels();
      int firstPlane =
          at / positions / shape.outChannels() * shape.inChannels() + shape.firstInput(o);
      for (int j = 0; j < fanIn; j++) {
        int source = sources[position * taps + j % taps];
        if (source >= 0) {
          y[at] += weights[o * fanIn + j] * x[(firstPlane + j / taps) * plane + source];
        }
      }
    }
    return y;
  }
}
