package dev.blindfold.core.cost;

import dev.blindfold.core.model.LayerCost;
import dev.blindfold.core.model.Link;
import java.util.List;

/**
 * Estimates of time for one input, in milliseconds on one fast desktop core. They are fitted, and
 * not timed on the spot, so that a model compiles alike everywhere.
 */
public final class Costs {
  private static final double FLOAT_MULTIPLY_ADD = 1 / 105e6;
  private static final double FLOAT_WEIGHT = 1 / 8e6;
  private static final double FLOAT_VALUE = 0.3e-6;

  /** How much of a layer's time for products and weights is left with 8 bits. */
  private static final double INT8_SHARE = 0.4;

  private static final double INTEGER_WEIGHT = 1 / 80e6;
  private static final double INTEGER_MULTIPLY_ADD = 1 / 85e6;
  private static final double SERVER_VALUE = 3e-6;

  private static final double SERVER_ROUND = 0.06;
  private static final double SHARING_QUERY = 0.2;
  private static final double SHARING_VALUE = 5e-6;
  private static final double CLIENT_VALUE = 3.2e-6;
  private static final double CLIENT_ROUND = 0.06;

  private static final double OPERATOR_VALUE = 0.25e-6;
  private static final double KERNEL_VALUE = 0.5e-6;
  private static final double COPIED_VALUE = 0.7e-6;
  private static final double RECEIVED_BYTE = 3e-6;

  private Costs() {}

  /** Computing a layer in floats. */
  public static double local(LayerCost layer) {
    return products(layer) + FLOAT_VALUE * (layer.inputs() + layer.outputs());
  }

  /** Computing a layer with 8-bit weights and activations, which must be scaled for each value. */
  public static double localInt8(LayerCost layer) {
    return INT8_SHARE * products(layer) + 2 * FLOAT_VALUE * (layer.inputs() + layer.outputs());
  }

  private static double products(LayerCost layer) {
    return FLOAT_MULTIPLY_ADD * layer.multiplyAdds() + FLOAT_WEIGHT * layer.weights();
  }

  /** The work between the layers, when ONNX Runtime runs the whole network. */
  public static double local(OtherWork work) {
    return FLOAT_MULTIPLY_ADD * work.multiplyAdds() + OPERATOR_VALUE * work.operatorValues();
  }

  /** The device's processor time under {@code pad}, not counting its pad. */
  public static double padded(List<LayerCost> layers, OtherWork work) {
    return local(work)
        + KERNEL_VALUE * work.kernelValues()
        + COPIED_VALUE * work.copiedValues()
        + layers.stream().mapToDouble(Costs::onDevice).sum();
  }

  /** The whole network on the device, in floats. */
  public static double local(List<LayerCost> layers, OtherWork work) {
    return local(work) + layers.stream().mapToDouble(Costs::local).sum();
  }

  /**
   * Whether a private way is worth its trouble. The margin is for the error of these estimates on
   * another processor.
   */
  public static boolean pays(double privately, double locally) {
    return privately < 0.8 * locally;
  }

  private static double onDevice(LayerCost layer) {
    return layer.onServer() ? offloaded(layer) : local(layer);
  }

  /** Decrypting and storing a pad that another machine has made. */
  public static double receiving(long padBytes) {
    return RECEIVED_BYTE * padBytes;
  }

  /** The device's processor time to send a layer out, not counting its pad. */
  public static double offloaded(LayerCost layer) {
    return CLIENT_ROUND + CLIENT_VALUE * (layer.inputs() + layer.outputs());
  }

  /** Computing a layer over masked integers, for a query or for a pad. */
  public static double masked(LayerCost layer) {
    return INTEGER_MULTIPLY_ADD * layer.multiplyAdds()
        + INTEGER_WEIGHT * layer.weights()
        + SERVER_VALUE * (layer.inputs() + layer.outputs());
  }

  /** A round trip that moves {@code bytes} in all, with the server's time to handle it. */
  public static double round(Link link, long bytes) {
    return SERVER_ROUND + link.millis(bytes);
  }

  /** The device's processor time for an {@code mpc} query, whatever the network. */
  public static double sharing(long inputs) {
    return SHARING_QUERY + SHARING_VALUE * inputs;
  }

  /** Bytes in both directions for a layer of 32-bit values, if it is on the server. */
  public static long bytes(LayerCost layer) {
    return Integer.BYTES * (layer.inputs() + layer.outputs());
  }
}
