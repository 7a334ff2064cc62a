package dev.blindfold.audit.report.page;

import java.util.DoubleSummaryStatistics;
import java.util.stream.DoubleStream;

/** The arithmetic of the SVG plots. */
final class Plots {
  /** The most classes that a legend names. */
  static final int LEGEND = 20;

  private Plots() {}

  /** Lays values from {@code least} to {@code most} between two coordinates. */
  record Axis(double least, double most, int from, int to) {
    static Axis over(DoubleStream values, int from, int to) {
      DoubleSummaryStatistics range = values.summaryStatistics();
      return new Axis(range.getMin(), range.getMax(), from, to);
    }

    long at(double value) {
      return Math.round(from + (to - from) * (value - least) / (most - least + 1e-12));
    }
  }

  /** Hues a golden angle apart, so that neighbouring classes differ. */
  static String colour(int label) {
    return "hsl(" + Math.round(label * 137.5) % 360 + " 70% " + (label % 2 == 0 ? 40 : 58) + "%)";
  }
}
