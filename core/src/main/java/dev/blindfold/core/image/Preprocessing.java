package dev.blindfold.core.image;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Input;
import dev.blindfold.core.table.Column;
import dev.blindfold.core.table.Columns;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How an image becomes a network's input: fitted to a size, then {@code (pixel / scale - mean) /
 * std}, a whole channel after another. A row's values are scaled by their columns, and then take
 * the place of the pixels.
 *
 * @param bgr whether blue comes first; {@code mean} and {@code std} are in the network's order
 * @param columns for a model of tables, the features, which lie along the width
 */
public record Preprocessing(
    int channels,
    int height,
    int width,
    Resize resize,
    boolean bgr,
    double scale,
    double[] mean,
    double[] std,
    @JsonSetter(nulls = Nulls.SET) @Nullable Columns columns) {

  public Preprocessing {
    if (channels != 1 && channels != 3) {
      throw new BadInputException("an image has 1 or 3 channels, not " + channels);
    }
    Image.requireSize(height, width);
    if (!resize.covers(height, width)) {
      throw new BadInputException(
          "an image that is resized to "
              + resize
              + " is too small to crop "
              + width
              + "x"
              + height
              + " from");
    }
    if (mean.length != channels || std.length != channels) {
      throw new BadInputException(
          "mean and std need " + channels + " value(s) each, one for each channel");
    }
    BadInputException.requireSound(
        columns == null || columns.size() == channels * height * width,
        "its columns do not fit its input");
    BadInputException.requireRange("scale", scale, 1e-6, 1e6);
    for (int c = 0; c < channels; c++) {
      BadInputException.requireRange("mean", mean[c], -1e6, 1e6);
      BadInputException.requireRange("std", std[c], 1e-6, 1e6);
    }
  }

  /** For images. */
  public Preprocessing(
      int channels,
      int height,
      int width,
      Resize resize,
      boolean bgr,
      double scale,
      double[] mean,
      double[] std) {
    this(channels, height, width, resize, bgr, scale, mean, std, null);
  }

  /** For rows. Ranks are uniform, and other columns come with their own centre and spread. */
  public static Preprocessing of(Columns columns) {
    return columns.ranked() ? of(columns, 255, 0.5, 0.29) : of(columns, 1, 0, 1);
  }

  private static Preprocessing of(Columns columns, double scale, double mean, double std) {
    return new Preprocessing(
        1,
        1,
        columns.size(),
        Resize.STRETCH,
        false,
        scale,
        new double[] {mean},
        new double[] {std},
        columns);
  }

  /** Stretches to a size and divides by 255. */
  public static Preprocessing unit(int channels, int height, int width) {
    double[] ones = new double[channels];
    Arrays.fill(ones, 1);
    return new Preprocessing(
        channels, height, width, Resize.STRETCH, false, 255, new double[channels], ones);
  }

  public Preprocessing standardised(double[] newMean, double[] newStd) {
    return new Preprocessing(channels, height, width, resize, bgr, scale, newMean, newStd, columns);
  }

  /** The same, with pixels left as numbers from 0 to 255, and a row's -8 to 8 spread over those. */
  public Preprocessing unscaled() {
    if (columns != null && !columns.ranked()) {
      return of(columns, 1, -8, 1 / 16.0);
    }
    Preprocessing unit = unit(channels, height, width);
    return new Preprocessing(channels, height, width, resize, bgr, 1, unit.mean, unit.std, columns);
  }

  public int[] shape() {
    return new int[] {channels, height, width};
  }

  /** Refuses what {@link #apply} would, and shrinks an image so that it is cheap to keep. */
  public Input checked(Input input) {
    if (columns != null) {
      return columns.checked(input);
    }
    return fit(input);
  }

  /**
   * For an image, the first half of {@link #apply}: the right size and channels, still in bytes.
   */
  public Image fit(Input input) {
    if (columns == null && input instanceof Image image) {
      return resized(image);
    }
    throw new BadInputException(
        "the model takes " + (columns == null ? "images" : "rows of a table") + ", not " + input);
  }

  private Image resized(Image image) {
    return resize
        .apply(channels == 1 ? image.withChannels(1) : image, height, width)
        .withChannels(channels);
  }

  public float[] apply(Input original) {
    if (columns != null) {
      float[] input = columns.scaled(original);
      for (int i = 0; i < input.length; i++) {
        input[i] = (float) (input[i] * gain(0) + offset(0));
      }
      return input;
    }
    byte[] pixels = fit(original).pixels();
    int plane = height * width;
    float[] input = new float[pixels.length];
    for (int c = 0; c < channels; c++) {
      int from = source(c) * plane;
      double gain = gain(c);
      double offset = offset(c);
      for (int i = 0; i < plane; i++) {
        input[c * plane + i] = (float) ((pixels[from + i] & 0xff) * gain + offset);
      }
    }
    return input;
  }

  /** The lowest and the highest value that {@link #apply} can give, whatever the input. */
  public double[] range() {
    double[] values = columns == null ? new double[] {0, 255} : columns.range();
    DoubleSummaryStatistics ends = new DoubleSummaryStatistics();
    for (int c = 0; c < channels; c++) {
      for (double value : values) {
        ends.accept((float) (value * gain(c) + offset(c)));
      }
    }
    return new double[] {ends.getMin(), ends.getMax()};
  }

  /** What the network's channel {@code c} multiplies a pixel of 0 to 255 by. */
  public double gain(int c) {
    return 1 / (scale * std[c]);
  }

  /** What the network's channel {@code c} holds for a black pixel. */
  public double offset(int c) {
    return -mean[c] / std[c];
  }

  /** The image's channel that feeds the network's channel {@code c}. */
  public int source(int c) {
    return bgr ? channels - 1 - c : c;
  }

  @Override
  public String toString() {
    if (columns != null) {
      // A checkpoint knows its scale by these words.
      long words = columns.features().stream().filter(Column.Words.class::isInstance).count();
      return columns.features().size()
          + " columns, "
          + (words == 0 ? "each " : words + " of words and each other ")
          + (columns.ranked()
              ? "by its rank among the training values"
              : columns.labelPosition() < 0
                  ? "as it is"
                  : "centred and scaled, with its tails compressed");
    }
    String colour = channels == 1 ? "grey" : bgr ? "BGR" : "RGB";
    return width
        + "x"
        + height
        + " "
        + colour
        + " ("
        + resize.describe()
        + "), (pixel / "
        + list(scale)
        + " - "
        + list(mean)
        + ") / "
        + list(std);
  }

  private static String list(double... values) {
    return Arrays.stream(values)
        .mapToObj(
            value -> new BigDecimal(value, new MathContext(5)).stripTrailingZeros().toPlainString())
        .collect(Collectors.joining(","));
  }
}
