package dev.blindfold.cli.reproduce;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.DoubleStream;

/** Renders a {@link Plot} as SVG. */
final class SvgChart {
  /** Okabe and Ito's palette, which colour-blind readers can tell apart. */
  private static final List<String> COLOURS =
      List.of("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9");

  private static final double LEFT = 70;
  private static final double TOP = 15;
  private static final double WIDTH = 520;
  private static final double HEIGHT = 240;
  private static final double LINE_HEIGHT = 14;

  private final StringBuilder svg = new StringBuilder();
  private final Plot plot;
  private final List<Map.Entry<String, double[]>> series;
  private final double categoryWidth;

  private SvgChart(Plot plot) {
    this.plot = plot;
    this.series = plot.listSeries();
    this.categoryWidth = WIDTH / plot.categories().size();
  }

  static String render(Plot plot) {
    return new SvgChart(plot).render();
  }

  private String render() {
    append(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"780\" height=\"330\" viewBox=\"0 0 780"
            + " 330\" font-family=\"sans-serif\" font-size=\"12\">");
    drawRectangle(0, 0, 780, 330, "#fff", 1);
    if (plot.style() == Plot.Style.HEAT_MAP) {
      drawHeatMap();
    } else {
      drawSeries(drawYAxis());
    }
    for (int category = 0; category < plot.categories().size(); category++) {
      String[] words = plot.categories().get(category).split("(?<!=) (?!=)", 3);
      for (int line = 0; line < words.length; line++) {
        drawText(getX(category), TOP + HEIGHT + (line + 1) * LINE_HEIGHT, "middle", words[line]);
      }
    }
    drawText(LEFT + WIDTH / 2, TOP + HEIGHT + 65, "middle", plot.xLabel());
    append("<g transform=\"rotate(-90)\">");
    drawText(-TOP - HEIGHT / 2, LINE_HEIGHT, "middle", plot.yLabel());
    append("</g>");
    append("</svg>");
    return svg.toString();
  }

  /** Draws the grid from 0, and returns the value at its top. */
  private double drawYAxis() {
    double largest =
        series.stream()
            .flatMapToDouble(entry -> Arrays.stream(entry.getValue()))
            .filter(value -> value > 0)
            .max()
            .orElse(1);
    double magnitude = Math.pow(10, Math.floor(Math.log10(largest / 5)));
    double step =
        DoubleStream.of(1, 2, 5, 10)
            .map(factor -> factor * magnitude)
            .filter(candidate -> 5 * candidate >= largest)
            .findFirst()
            .orElse(largest);
    int tickCount = (int) Math.ceil(largest / step);
    for (int tick = 0; tick <= tickCount; tick++) {
      double y = TOP + HEIGHT * (1 - (double) tick / tickCount);
      drawRectangle(LEFT, y, WIDTH, 1, "#ddd", 1);
      BigDecimal value = BigDecimal.valueOf(tick * step).round(new MathContext(3));
      drawText(LEFT - 6, y + 4, "end", value.stripTrailingZeros().toPlainString());
    }
    return tickCount * step;
  }

  private void drawSeries(double maximum) {
    double barWidth = 0.8 * categoryWidth / series.size();
    for (int index = 0; index < series.size(); index++) {
      String colour = COLOURS.get(index % COLOURS.size());
      double[] values = series.get(index).getValue();
      StringBuilder points = new StringBuilder();
      for (int category = 0; category < values.length; category++) {
        double x = getX(category);
        double y = TOP + HEIGHT * (1 - values[category] / maximum);
        if (Double.isNaN(y)) {
          continue;
        }
        if (plot.style() == Plot.Style.BARS) {
          double left = x - 0.4 * categoryWidth + index * barWidth;
          drawRectangle(left, y, barWidth, TOP + HEIGHT - y, colour, 1);
        } else {
          drawRectangle(x - 3, y - 3, 6, 6, colour, 1);
          points.append(String.format(Locale.ROOT, "%.1f,%.1f ", x, y));
        }
      }
      if (!points.isEmpty()) {
        append(
            String.format(
                "<polyline points=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"2\"/>",
                points.toString().strip(), colour));
      }
      double legendY = TOP + 20 * index;
      drawRectangle(LEFT + WIDTH + 12, legendY, 10, 10, colour, 1);
      drawText(LEFT + WIDTH + 28, legendY + 10, "start", series.get(index).getKey());
    }
  }

  /** The values are percentages. */
  private void drawHeatMap() {
    double rowHeight = HEIGHT / series.size();
    for (int row = 0; row < series.size(); row++) {
      double top = TOP + row * rowHeight;
      double baseline = top + rowHeight / 2 + 4;
      drawText(LEFT - 4, baseline, "end", series.get(row).getKey());
      double[] values = series.get(row).getValue();
      for (int category = 0; category < values.length; category++) {
        double left = LEFT + category * categoryWidth;
        drawRectangle(left, top, categoryWidth, rowHeight, "#56b4e9", values[category] / 100);
        drawText(getX(category), baseline, "middle", Math.round(values[category]) + "%");
      }
    }
  }

  private double getX(int category) {
    return LEFT + (category + 0.5) * categoryWidth;
  }

  private void drawRectangle(
      double x, double y, double width, double height, String colour, double opacity) {
    append(
        String.format(
            Locale.ROOT,
            "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\""
                + " opacity=\"%.2f\"/>",
            x,
            y,
            width,
            height,
            colour,
            opacity));
  }

  private void drawText(double x, double y, String anchor, String text) {
    append(
        String.format(
            Locale.ROOT,
            "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>",
            x,
            y,
            anchor,
            text.replace("&", "&amp;").replace("<", "&lt;")));
  }

  private void append(String element) {
    svg.append(element).append('\n');
  }
}
