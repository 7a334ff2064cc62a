package dev.blindfold.compile;

import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import dev.blindfold.compile.metadata.Hints;
import dev.blindfold.compile.metadata.Scaling;
import dev.blindfold.compile.onnx.Protos;
import dev.blindfold.compile.onnx.TracedGraph;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.image.Resize;
import dev.blindfold.core.image.Size;
import java.util.Objects;
import java.util.stream.DoubleStream;

/**
 * How an imported network takes images: as the user says, else as its files do, else by convention.
 */
record ImageInput(ImportOptions options, Hints hints) {
  /**
   * The model with whatever it leaves open of its channels and size filled in, where that is known.
   */
  ModelProto sized(ModelProto source) {
    ModelProto.Builder model = source.toBuilder();
    for (ValueInfoProto.Builder input : model.getGraphBuilder().getInputBuilderList()) {
      int[] shape = Protos.shapeOf(input.build());
      if (shape.length != 4) {
        continue;
      }
      var sides = input.getTypeBuilder().getTensorTypeBuilder().getShapeBuilder();
      boolean channelsLast = shape[1] != 1 && shape[1] != 3 && (shape[3] == 1 || shape[3] == 3);
      if (!channelsLast && shape[1] < 0) {
        sides.getDimBuilder(1).setDimValue(hints.channels.use().orElse(3));
      }
      int rows = channelsLast ? 1 : 2;
      if (options.size() == null && shape[rows] < 0 && shape[rows + 1] < 0) {
        hints
            .size
            .use()
            .ifPresent(size -> {
              sides.getDimBuilder(rows).setDimValue(size.height());
              sides.getDimBuilder(rows + 1).setDimValue(size.width());
            });
      }
    }
    return model.build();
  }

  Preprocessing preprocessing(TracedGraph graph) {
    int[] shape = graph.shape(graph.input());
    Scaling scaling = scaling(Conventions.takesRawPixels(graph));
    return new Preprocessing(
        shape[1],
        shape[2],
        shape[3],
        options.resize() != null ? options.resize() : resize(new Size(shape[3], shape[2])),
        options.bgr() || hints.bgr.use().orElse(false),
        scaling.scale(),
        spread(scaling.mean(), shape[1]),
        spread(scaling.std(), shape[1]));
  }

  /** The three numbers belong together, so one of the user's sets all of the file's aside. */
  private Scaling scaling(boolean rawPixels) {
    Scaling given =
        new Scaling(
            Objects.requireNonNullElse(options.scale(), rawPixels ? 1.0 : 255.0),
            Objects.requireNonNullElse(options.mean(), new double[] {0}),
            Objects.requireNonNullElse(options.std(), new double[] {1}));
    return rawPixels || options.scale() != null || options.mean() != null || options.std() != null
        ? given
        : hints.scaling.use().orElse(given);
  }

  private Resize resize(Size size) {
    if (hints.resize.peek().isPresent() && !hints.size.peek().orElse(size).equals(size)) {
      hints.remark(
          "The model's files describe images of another size than "
              + size.width()
              + "x"
              + size.height()
              + ", so their resizing is not followed; choose one with --resize");
      return Resize.STRETCH;
    }
    return hints.resize.use().orElse(Resize.STRETCH);
  }

  private static double[] spread(double[] values, int channels) {
    return values.length == 1
        ? DoubleStream.generate(() -> values[0]).limit(channels).toArray()
        : values;
  }
}
