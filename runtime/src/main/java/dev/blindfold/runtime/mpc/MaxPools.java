package dev.blindfold.runtime.mpc;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.layer.Window;
import dev.blindfold.core.mpc.Gate;
import java.util.Arrays;
import java.util.List;

/**
 * Max pooling on shares: a knock-out between a window's taps, in which max(a, b) is a plus the
 * positive part of b − a.
 */
final class MaxPools {
  private MaxPools() {}

  /**
   * Where each output's first tap comes from, then each one's second and so on. A tap in the
   * padding reads another of its window's, which changes no maximum.
   */
  static int[] sources(Window window) {
    int[] byOutput = window.sources();
    int[] byTap = new int[byOutput.length];
    int taps = window.taps();
    for (int output = 0, outputCount = window.outputs(); output < outputCount; output++) {
      int inside = Arrays.stream(byOutput, output * taps, (output + 1) * taps).max().orElseThrow();
      BadInputException.requireSound(inside >= 0, "a pool has a window of nothing but padding");
      for (int tap = 0; tap < taps; tap++) {
        int source = byOutput[output * taps + tap];
        byTap[tap * window.outputs() + output] = source < 0 ? inside : source;
      }
    }
    return byTap;
  }

  /** The {@code taps} of each plane in turn lie as in {@link #sources}. */
  static int[] run(Party party, List<Gate> gates, Window window, int[] taps) {
    int outputs = window.outputs();
    int planes = taps.length / window.taps() / outputs;
    int[] left = taps;
    for (Gate gate : gates) {
      int before = left.length / planes;
      int paired = gate.count() / planes;
      int after = before - paired;
      int[] differences = new int[gate.count()];
      for (int plane = 0; plane < planes; plane++) {
        sum(
            left,
            plane * before + after,
            -1,
            left,
            plane * before,
            differences,
            plane * paired,
            paired);
      }
      int[] gains = Gates.run(party, gate, differences);
      int[] winners = new int[planes * after];
      for (int plane = 0; plane < planes; plane++) {
        sum(left, plane * before, 1, gains, plane * paired, winners, plane * after, paired);
        System.arraycopy(
            left, plane * before + paired, winners, plane * after + paired, after - paired);
      }
      left = winners;
    }
    return left;
  }

  private static void sum(
      int[] a, int aFrom, int sign, int[] b, int bFrom, int[] out, int from, int count) {
    for (int i = 0; i < count; i++) {
      out[from + i] = a[aFrom + i] + sign * b[bFrom + i];
    }
  }
}
