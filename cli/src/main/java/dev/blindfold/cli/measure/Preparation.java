package dev.blindfold.cli.measure;

import dev.blindfold.core.image.Image;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.image.Resize;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One guess at how a network's training images were prepared.
 *
 * @param negative whether light and dark are swapped first, as between a scan and MNIST
 */
record Preparation(Preprocessing steps, boolean negative) {
  private record Scaling(double scale, double[] mean, double[] std) {
    Scaling(double scale, double mean, double std, int channels) {
      this(
          scale,
          DoubleStream.generate(() -> mean).limit(channels).toArray(),
          DoubleStream.generate(() -> std).limit(channels).toArray());
    }
  }

  /** MNIST's and Fashion-MNIST's. */
  private static final List<Scaling> GREY =
      List.of(new Scaling(255, 0.1307, 0.3081, 1), new Scaling(255, 0.286, 0.353, 1));

  /** ImageNet's in torchvision, CIFAR-10's in its two common forms, and ImageNet's in Caffe. */
  private static final List<Scaling> COLOUR =
      List.of(
          new Scaling(255, new double[] {0.485, 0.456, 0.406}, new double[] {0.229, 0.224, 0.225}),
          new Scaling(
              255, new double[] {0.4914, 0.4822, 0.4465}, new double[] {0.2023, 0.1994, 0.201}),
          new Scaling(
              255, new double[] {0.4914, 0.4822, 0.4465}, new double[] {0.247, 0.2435, 0.2616}),
          new Scaling(1, new double[] {103.939, 116.779, 123.68}, new double[] {1, 1, 1}));

  /**
   * The usual others, the commonest first.
   *
   * @param sample fitted images, whose own mean and deviation are one of the guesses
   * @param resizes whether to try the other ways of resizing too
   */
  List<Preparation> alternatives(List<Image> sample, boolean resizes) {
    int channels = steps.channels();
    List<Scaling> scalings = new ArrayList<>();
    scalings.add(new Scaling(steps.scale(), steps.mean(), steps.std()));
    scalings.add(new Scaling(255, 0, 1, channels));
    scalings.addAll(channels == 1 ? GREY : COLOUR);
    scalings.add(new Scaling(255, 0.5, 0.5, channels));
    scalings.add(new Scaling(1, 0, 1, channels));
    scalings.add(measured(sample));
    Map<String, Preparation> all = new LinkedHashMap<>();
    for (Resize resize : resizes ? usualResizes() : List.of(steps.resize())) {
      for (boolean swapped : List.of(false, true)) {
        for (Scaling scaling : scalings) {
          Preparation other =
              new Preparation(
                  new Preprocessing(
                      channels,
                      steps.height(),
                      steps.width(),
                      resize,
                      swapped && channels == 3,
                      scaling.scale,
                      scaling.mean,
                      scaling.std),
                  swapped && channels == 1);
          all.putIfAbsent(other.advice(this), other);
        }
      }
    }
    all.remove(advice(this));
    return List.copyOf(all.values());
  }

  /** The last is torchvision's for ImageNet: 256 for an input of 224. */
  private List<Resize> usualResizes() {
    int side = Math.max(steps.height(), steps.width());
    return Stream.of(
            steps.resize(),
            Resize.STRETCH,
            Resize.CROP,
            new Resize(new Resize.ShorterSide(side * 8 / 7), false, false))
        .distinct()
        .toList();
  }

  private Scaling measured(List<Image> sample) {
    int plane = steps.height() * steps.width();
    double[] mean = new double[steps.channels()];
    double[] std = new double[mean.length];
    for (int c = 0; c < mean.length; c++) {
      double sum = 0;
      double squares = 0;
      for (Image image : sample) {
        for (int i = c * plane; i < (c + 1) * plane; i++) {
          double share = (image.pixels()[i] & 0xff) / 255.0;
          sum += share / plane / sample.size();
          squares += share * share / plane / sample.size();
        }
      }
      mean[c] = Math.round(1000 * sum) / 1000.0;
      std[c] = Math.max(1, Math.round(1000 * Math.sqrt(squares - sum * sum))) / 1000.0;
    }
    return new Scaling(255, mean, std);
  }

  /** Whether stretching and cropping differ for this image. */
  boolean distorts(Image image) {
    return (long) image.width() * steps.height() != (long) image.height() * steps.width();
  }

  Image shown(Image image) {
    if (!negative) {
      return image;
    }
    byte[] pixels = new byte[image.pixels().length];
    IntStream.range(0, pixels.length).forEach(i -> pixels[i] = (byte) ~image.pixels()[i]);
    return new Image(image.channels(), image.height(), image.width(), pixels, image.cropped());
  }

  /** The flags that ask for this in place of {@code given}. */
  String advice(Preparation given) {
    return "--scale "
        + list(steps.scale())
        + " --mean "
        + list(steps.mean())
        + " --std "
        + list(steps.std())
        + (steps.resize().equals(given.steps.resize()) ? "" : " --resize " + steps.resize())
        + (steps.bgr() ? " --bgr" : given.steps.bgr() ? " and no --bgr" : "")
        + (negative ? " on negatives of the images, with light and dark swapped" : "");
  }

  private static String list(double... values) {
    return Arrays.stream(values)
        .mapToObj(value -> BigDecimal.valueOf(value).stripTrailingZeros().toPlainString())
        .collect(Collectors.joining(","));
  }
}
