package dev.blindfold.train.net;

import static dev.blindfold.train.net.Layers.flatten;
import static dev.blindfold.train.net.Layers.globalAveragePool;
import static dev.blindfold.train.net.Layers.maxPool;
import static dev.blindfold.train.net.Layers.relu;
import static dev.blindfold.train.net.Layers.residual;
import static dev.blindfold.train.net.Layers.sequence;
import static dev.blindfold.train.net.Layers.skip;
import static dev.blindfold.train.net.Weighted.batchNorm;
import static dev.blindfold.train.net.Weighted.conv;
import static dev.blindfold.train.net.Weighted.convBlock;
import static dev.blindfold.train.net.Weighted.dense;
import static dev.blindfold.train.net.Weighted.upConv;

import dev.blindfold.core.Shapes;
import java.util.ArrayList;
import java.util.List;

/** The networks that the schemes and the attackers train. */
public final class Architectures {
  private static final int[] VGG16_DEPTHS = {2, 2, 3, 3, 3};

  private static final int[] RESNET50_DEPTHS = {3, 4, 6, 3};

  private Architectures() {}

  /**
   * A U-Net whose output is as large as its input.
   *
   * @param levels how often it halves the image and doubles {@code width}, as far as the image
   *     allows
   * @param wideDecoder whether the decoder is the CSPS authors': its inner stages keep both halves
   *     of what they join, and its upsampling has biases
   */
  public static Layer uNet(int width, int levels, boolean wideDecoder, int outputs) {
    return (shape, parameters) -> {
      int depth = Math.min(levels, 31 - Integer.numberOfLeadingZeros(Math.min(shape[1], shape[2])));
      Layer inner = twice(width << depth);
      for (int level = depth - 1; level >= 0; level--) {
        int channels = width << level;
        inner =
            sequence(
                twice(channels),
                skip(sequence(maxPool(), inner, upConv(channels, wideDecoder))),
                twice(wideDecoder && level > 0 ? 2 * channels : channels));
      }
      return sequence(inner, conv(outputs, 1, 1, true)).lower(shape, parameters);
    };
  }

  /** Three convolutions and a hidden layer. Pooling first makes batch norm four times cheaper. */
  public static Layer smallCnn(int width, int classes) {
    return smallCnn(width, 1, classes);
  }

  /** {@link #smallCnn(int, int)} with a {@code stride} in its first convolution. */
  public static Layer smallCnn(int width, int stride, int classes) {
    return (shape, parameters) -> {
      List<Layer> layers = new ArrayList<>();
      int stages = Math.max(shape[1], shape[2]) > 48 ? 4 : 3;
      for (int stage = 0; stage < stages; stage++) {
        layers.add(
            sequence(
                conv(width << Math.min(stage, 2), 3, stage == 0 ? stride : 1, false),
                maxPool(),
                batchNorm(),
                relu()));
      }
      layers.add(sequence(flatten(), dense(8 * width), batchNorm(), relu(), dense(classes)));
      return sequence(layers).lower(shape, parameters);
    };
  }

  /** Two hidden layers. */
  public static Layer perceptron(int hidden, double dropout, int... outputShape) {
    Layer block = sequence(dense(hidden), batchNorm(), relu(), Layers.dropout(dropout));
    return sequence(
        flatten(), block, block, dense(Shapes.size(outputShape)), Layers.reshape(outputShape));
  }

  /** VGG16's thirteen convolutions with batch norm; at width 64 it is the original. */
  public static Layer vgg16(int width, int classes) {
    return Stage.joined(vgg16Stages(width, classes));
  }

  /** {@link #vgg16} under its usual layer names. */
  public static List<Stage> vgg16Stages(int width, int classes) {
    List<Stage> stages = new ArrayList<>();
    for (int block = 1; block <= VGG16_DEPTHS.length; block++) {
      for (int layer = 1; layer <= VGG16_DEPTHS[block - 1]; layer++) {
        stages.add(
            new Stage("conv" + block + "_" + layer, convBlock(width << Math.min(block - 1, 3))));
      }
      stages.add(new Stage("pool" + block, maxPool()));
    }
    stages.add(new Stage("dense", sequence(flatten(), dense(classes))));
    return stages;
  }

  /** A residual network whose first four layers are cheap, so that it can be cut deep. */
  public static List<Stage> lateResNet(int width, int classes) {
    return List.of(
        new Stage("conv1", shrink(width)),
        new Stage("conv2", convBlock(width)),
        new Stage("conv3", shrink(2 * width)),
        new Stage("conv4", convBlock(2 * width)),
        new Stage("conv5", convBlock(4 * width)),
        new Stage("res1", residual(twice(4 * width), sequence())),
        new Stage("conv6", shrink(8 * width)),
        new Stage("res2", residual(twice(8 * width), sequence())),
        new Stage("pool", globalAveragePool()),
        new Stage("dense", dense(classes)));
  }

  /** Six convolutions in VGG's style. */
  public static Layer vgg7(int width, int classes) {
    return sequence(
        twice(width),
        maxPool(),
        twice(2 * width),
        maxPool(),
        twice(4 * width),
        globalAveragePool(),
        dense(classes));
  }

  /** The eight convolutions and two residual sums of ResNet-9, which trains quickly on a CPU. */
  public static Layer resNet9(int width, int classes) {
    return sequence(
        convBlock(width),
        shrink(2 * width),
        residual(twice(2 * width), sequence()),
        shrink(4 * width),
        shrink(8 * width),
        residual(twice(8 * width), sequence()),
        globalAveragePool(),
        dense(classes));
  }

  /** ResNet-18 with the 3×3 stem that small images want; at width 64 it is the original. */
  public static Layer resNet18(int width, int classes) {
    List<Layer> layers = new ArrayList<>(List.of(convBlock(width)));
    for (int block = 0; block < 8; block++) {
      int channels = width << (block / 2);
      int stride = block > 0 && block % 2 == 0 ? 2 : 1;
      Layer body =
          sequence(
              conv(channels, 3, stride, false),
              batchNorm(),
              relu(),
              conv(channels, 3, 1, false),
              batchNorm());
      layers.add(
          sequence(
              residual(
                  body,
                  stride == 1
                      ? sequence()
                      : sequence(conv(channels, 1, stride, false), batchNorm())),
              relu()));
    }
    layers.add(sequence(globalAveragePool(), dense(classes)));
    return sequence(layers);
  }

  /**
   * ResNet-50 with the 3×3 stem that small images want; at width 64 it is the original.
   *
   * @param reZero whether its blocks have no batch norm, and a learned gain that starts at zero
   */
  public static Layer resNet50(int width, boolean reZero, int outputs) {
    List<Layer> layers = new ArrayList<>(List.of(convBlock(width)));
    Layer norm = reZero ? sequence() : batchNorm();
    for (int stage = 0; stage < RESNET50_DEPTHS.length; stage++) {
      int channels = width << stage;
      for (int block = 0; block < RESNET50_DEPTHS[stage]; block++) {
        int stride = stage > 0 && block == 0 ? 2 : 1;
        Layer body =
            sequence(
                conv(channels, 1, 1, reZero),
                norm,
                relu(),
                conv(channels, 3, stride, reZero),
                norm,
                relu(),
                conv(4 * channels, 1, 1, reZero),
                reZero ? Weighted.gainFromZero() : norm);
        layers.add(
            sequence(
                residual(
                    body,
                    block > 0
                        ? sequence()
                        : sequence(conv(4 * channels, 1, stride, false), batchNorm())),
                relu()));
      }
    }
    layers.add(sequence(globalAveragePool(), dense(outputs)));
    return sequence(layers);
  }

  private static Layer twice(int channels) {
    return sequence(convBlock(channels), convBlock(channels));
  }

  private static Layer shrink(int channels) {
    return sequence(conv(channels, 3, 1, false), maxPool(), batchNorm(), relu());
  }
}
