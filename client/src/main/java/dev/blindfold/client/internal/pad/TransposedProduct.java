package dev.blindfold.client.internal.pad;

import dev.blindfold.core.layer.IntegerLayer;
import dev.blindfold.core.layer.LinearShape;
import dev.blindfold.core.layer.Window;

/**
 * sᵀW mod 2⁶⁴, for a word of s at each of a layer's outputs. It is as much work as the layer, so it
 * is done in doubles, which vectorise well and hold these sums exactly.
 */
final class TransposedProduct {
  /** Below this many positions, a loop over them is too short to vectorise. */
  private static final int WIDE = 96;

  /** A weight times a word is at most 2³⁸, so this many of them add up to at most 2⁵³. */
  private static final int MAX_TERMS = 1 << 15;

  /** How many output channels one pass over the sums adds. */
  private static final int AT_ONCE = 4;

  private final LinearShape shape;
  private final byte[] weights;
  private final int[] secret;
  private final int[] sources;
  private final int positions;
  private final int fanIn;
  private final int taps;
  private final int plane;
  private final long[] product;

  private TransposedProduct(IntegerLayer layer, int[] secret) {
    Window window = layer.shape().window();
    this.shape = layer.shape();
    this.weights = layer.weights();
    this.secret = secret;
    this.sources = window.sources();
    this.positions = window.outputs();
    this.fanIn = shape.fanIn();
    this.taps = window.taps();
    this.plane = window.inputs();
    this.product = new long[shape.inputs()];
  }

  /** A word for each of the layer's inputs. */
  static long[] of(IntegerLayer layer, int[] secret) {
    return new TransposedProduct(layer, secret).compute();
  }

  private long[] compute() {
    int perGroup = shape.outChannels() / shape.groups();
    for (int copy = 0; copy < shape.copies(); copy++) {
      for (int first = 0, count; first < shape.outChannels(); first += count) {
        count = Math.min(MAX_TERMS, perGroup - first % perGroup);
        int secrets = (copy * shape.outChannels() + first) * positions;
        int target = (copy * shape.inChannels() + shape.firstInput(first)) * plane;
        if (positions >= WIDE) {
          addAlongPositions(first, count, secrets, target);
        } else {
          addAlongWeights(first, count, secrets, target);
        }
      }
    }
    return product;
  }

  /** Adds the share of {@code count} output channels that have the same inputs. */
  private void addAlongPositions(int first, int count, int secrets, int target) {
    double[][] planes = new double[Math.ceilDiv(count, AT_ONCE) * AT_ONCE][positions];
    for (int o = 0; o < count; o++) {
      widen(secret, secrets + o * positions, planes[o]);
    }
    double[] factors = new double[planes.length];
    for (int j = 0; j < fanIn; j++) {
      double[] sums = new double[positions];
      for (int o = 0; o < count; o++) {
        factors[o] = weights[(first + o) * fanIn + j];
      }
      for (int o = 0; o < count; o += AT_ONCE) {
        addMultiples(sums, factors, planes, o);
      }
      credit(sums, target + j / taps * plane, j % taps);
    }
  }

  /** The same, for small planes. */
  private void addAlongWeights(int first, int count, int secrets, int target) {
    double[][] sums = new double[positions][fanIn];
    double[][] rows = new double[AT_ONCE][fanIn];
    double[] factors = new double[AT_ONCE];
    for (int o = 0; o < count; o += AT_ONCE) {
      int some = Math.min(AT_ONCE, count - o);
      for (int k = 0; k < some; k++) {
        widen(weights, (first + o + k) * fanIn, rows[k]);
      }
      for (int p = 0; p < positions; p++) {
        for (int k = 0; k < AT_ONCE; k++) {
          factors[k] = k < some ? secret[secrets + (o + k) * positions + p] : 0;
        }
        addMultiples(sums[p], factors, rows, 0);
      }
    }
    for (int p = 0; p < positions; p++) {
      for (int tap = 0; tap < taps; tap++) {
        int source = sources[p * taps + tap];
        if (source >= 0) {
          creditChannels(sums[p], target + source, tap);
        }
      }
    }
  }

  /** Credits the inputs that one weight meets, at each output position. */
  private void credit(double[] sums, int target, int tap) {
    for (int p = 0; p < sums.length; p++) {
      int source = sources[p * taps + tap];
      if (source >= 0) {
        product[target + source] += (long) sums[p];
      }
    }
  }

  /** Credits the inputs under one tap, in each input channel. */
  private void creditChannels(double[] sums, int target, int tap) {
    for (int j = tap, at = target; j < sums.length; j += taps, at += plane) {
      product[at] += (long) sums[j];
    }
  }

  private static void addMultiples(double[] sums, double[] factors, double[][] rows, int first) {
    double[] a = rows[first];
    double[] b = rows[first + 1];
    double[] c = rows[first + 2];
    double[] d = rows[first + 3];
    double timesA = factors[first];
    double timesB = factors[first + 1];
    double timesC = factors[first + 2];
    double timesD = factors[first + 3];
    for (int i = 0; i < sums.length; i++) {
      sums[i] += (timesA * a[i] + timesB * b[i]) + (timesC * c[i] + timesD * d[i]);
    }
  }

  private static void widen(byte[] values, int from, double[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] = values[from + i];
    }
  }

  private static void widen(int[] values, int from, double[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] = values[from + i];
    }
  }
}
