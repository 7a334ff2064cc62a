package dev.blindfold.cli.reproduce;

import java.util.List;
import java.util.Map;
import java.util.SequencedMap;

/**
 * The data of a chart with a categorical x-axis.
 *
 * @param series each name's value at each category, as printed; NaN where there is none
 */
record Plot(
    Style style,
    String xLabel,
    String yLabel,
    List<String> categories,
    SequencedMap<String, double[]> series) {
  enum Style {
    LINES,
    BARS,
    /** One row of shaded cells for each series. */
    HEAT_MAP
  }

  /** Returns the series in order. */
  List<Map.Entry<String, double[]>> listSeries() {
    return List.copyOf(series.entrySet());
  }
}
