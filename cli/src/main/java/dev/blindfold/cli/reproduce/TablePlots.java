package dev.blindfold.cli.reproduce;

import dev.blindfold.cli.reproduce.ResultTable.Column;
import dev.blindfold.cli.reproduce.ResultTable.Unit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Adds to a table a plot of its measured shares. */
final class TablePlots {
  private TablePlots() {}

  /** Draws one line for each row, across the columns. */
  static ResultTable plotRows(ResultTable table, String xLabel, String yLabel) {
    SequencedMap<String, double[]> series = new LinkedHashMap<>();
    for (List<@Nullable Object> row : table.findMeasuredRows()) {
      series.put(
          String.valueOf(row.getFirst()),
          findShareColumns(table).mapToDouble(column -> getPercentage(row, column)).toArray());
    }
    List<String> categories =
        findShareColumns(table).mapToObj(column -> table.columns().get(column).title()).toList();
    return table.withPlot(new Plot(Plot.Style.LINES, xLabel, yLabel, categories, series));
  }

  /** Draws one series for each column, across the rows. */
  static ResultTable plotColumns(ResultTable table, Plot.Style style) {
    List<List<@Nullable Object>> rows = table.findMeasuredRows();
    SequencedMap<String, double[]> series = new LinkedHashMap<>();
    for (int column : findShareColumns(table).toArray()) {
      series.put(
          table.columns().get(column).title(),
          rows.stream().mapToDouble(row -> getPercentage(row, column)).toArray());
    }
    List<String> categories = rows.stream().map(row -> String.valueOf(row.getFirst())).toList();
    String xLabel = table.columns().getFirst().title();
    return table.withPlot(new Plot(style, xLabel, "Correctly classified (%)", categories, series));
  }

  private static IntStream findShareColumns(ResultTable table) {
    List<Column> columns = table.columns();
    return IntStream.range(0, columns.size())
        .filter(index -> columns.get(index).unit() == Unit.SHARE && !columns.get(index).quoted());
  }

  private static double getPercentage(List<@Nullable Object> row, int column) {
    return row.get(column) instanceof Number share
        ? Unit.SHARE.scale(share.doubleValue())
        : Double.NaN;
  }
}
