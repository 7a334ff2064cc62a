package dev.blindfold.train.csps;

import static dev.blindfold.train.net.Layers.channelSoftmax;
import static dev.blindfold.train.net.Layers.dropout;
import static dev.blindfold.train.net.Layers.flatten;
import static dev.blindfold.train.net.Layers.leakyRelu;
import static dev.blindfold.train.net.Layers.maxPool;
import static dev.blindfold.train.net.Layers.sequence;
import static dev.blindfold.train.net.Weighted.batchNorm;
import static dev.blindfold.train.net.Weighted.conv;
import static dev.blindfold.train.net.Weighted.dense;

import dev.blindfold.core.Shapes;
import dev.blindfold.train.net.Architectures;
import dev.blindfold.train.net.Layer;
import dev.blindfold.train.net.Layers;
import dev.blindfold.train.net.Spectra;
import dev.blindfold.train.net.Weighted;
import java.util.ArrayList;
import java.util.List;

/** The backbone, and the classifier that serves as both prediction and adversarial network. */
public final class CspsNetworks {
  private static final double SLOPE = 0.1;

  /** A square, so that every binding applies to it. */
  private static final int[] SMALL_REPLY = {1, 16, 16};

  private CspsNetworks() {}

  /** Appendix D.1's two dense layers, which shrink a secret to the size of a small reply. */
  static Layer projector() {
    return sequence(
        flatten(),
        Layers.unitPower(),
        dense(2 * Shapes.size(SMALL_REPLY)),
        Layers.relu(),
        dense(Shapes.size(SMALL_REPLY)),
        Layers.reshape(SMALL_REPLY));
  }

  /** All that the server runs. A U-Net alone passes on the magnitudes, and with them the label. */
  static Layer server(CspsSettings settings, int[] shape) {
    Layer backbone = backbone(settings, shape);
    return settings.levelsReply() ? sequence(backbone, Spectra.levelled()) : backbone;
  }

  public static Layer backbone(CspsSettings settings, int[] shape) {
    if (!settings.backbone().isUNet()) {
      return sequence(
          Architectures.resNet50(
              settings.width(),
              settings.backbone() == CspsSettings.Backbone.REZERO50,
              Shapes.size(SMALL_REPLY)),
          Layers.reshape(SMALL_REPLY));
    }
    return switch (settings.networks()) {
      case FAST ->
          settings.stride() == 1
              ? Architectures.uNet(settings.width(), settings.levels(), false, shape[0])
              : stridedUNet(settings, shape[0]);
      case PAPER -> {
        // The authors' U-Net ends in a softmax over its three channels; grey goes through three
        // too.
        Layer uNet =
            sequence(
                Architectures.uNet(settings.width(), settings.levels(), true, 3), channelSoftmax());
        yield shape[0] == 3 ? uNet : sequence(conv(3, 1, 1, true), uNet, conv(1, 1, 1, true));
      }
    };
  }

  /**
   * A U-Net at half size. Unbinding undoes only what commutes with every shift, which a stride does
   * not, so the image also goes round it at full size.
   */
  private static Layer stridedUNet(CspsSettings settings, int channels) {
    return sequence(
        Layers.skip(
            sequence(
                conv(settings.width(), 3, 2, false),
                Architectures.uNet(settings.width(), settings.levels(), false, settings.width()),
                Weighted.upConv(channels, false))),
        conv(channels, 1, 1, true));
  }

  /**
   * Dividing by an unprojected secret now and then gives a huge image, which would swamp batch
   * norm.
   */
  public static Layer predictor(CspsSettings settings, int[] shape, int classes) {
    Layer classifier = classifier(settings, shape, classes);
    return settings.projection() ? classifier : sequence(Layers.unitPower(), classifier);
  }

  private static Layer classifier(CspsSettings settings, int[] shape, int classes) {
    if (!settings.backbone().isUNet()) {
      return Architectures.perceptron(8 * settings.predictorWidth(), 0, classes);
    }
    return switch (settings.networks()) {
      case FAST -> Architectures.smallCnn(settings.predictorWidth(), settings.stride(), classes);
      case PAPER ->
          paperClassifier(settings.predictorWidth(), Math.max(shape[1], shape[2]) > 64, classes);
    };
  }

  /** Figures 10 to 14. Large images get a fourth round, and a 2×2 kernel in the third. */
  private static Layer paperClassifier(int width, boolean large, int classes) {
    List<Layer> layers = new ArrayList<>();
    for (int round = 0; round < (large ? 4 : 3); round++) {
      layers.add(
          sequence(
              conv(width << Math.min(round, 2), large && round == 2 ? 2 : 3, 1, true),
              batchNorm(),
              leakyRelu(SLOPE),
              maxPool(),
              dropout(0.25)));
    }
    layers.add(flatten());
    for (int size : new int[] {32 * width, 16 * width}) {
      layers.add(sequence(dense(size), leakyRelu(SLOPE), batchNorm(), dropout(0.5)));
    }
    layers.add(dense(classes));
    return sequence(layers);
  }
}
