package dev.blindfold.compile.mpc;

import ai.onnx.proto.OnnxMl.ModelProto;
import dev.blindfold.compile.onnx.Subgraph;
import dev.blindfold.compile.onnx.TracedGraph;
import dev.blindfold.core.Input;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.runtime.LocalBackend;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** How large each value of the float network gets, on sample inputs or else on made-up ones. */
final class Calibration {
  private static final double HEADROOM = 4;

  /**
   * A gentle made-up input shows less than real ones do. A harsh one often shows far more, and gets
   * no extra room.
   */
  private static final float GENTLE_FACTOR = 4;

  /** A channel that made-up inputs leave quieter than most gets up to this much more room. */
  private static final int QUIET_FACTOR = 8;

  private static final int MADE_UP = 24;

  private final Map<String, float[]> largest = new HashMap<>();
  private final int quietFactor;

  Calibration(TracedGraph graph, Preprocessing input, List<? extends Input> samples) {

    quietFactor = samples.isEmpty() ? QUIET_FACTOR : 1;
    ModelProto.Builder model = new Subgraph(graph, graph.nodes()).forOneInput().toBuilder();
    List<String> names =
        graph.nodes().stream().map(node -> node.getOutput(0)).filter(graph::isFloatValue).toList();
    model.getGraphBuilder().clearOutput();
    names.forEach(name -> model.getGraphBuilder().addOutputBuilder().setName(name));

    try (LocalBackend runtime = new LocalBackend(_ -> model.build().toByteArray())) {
      for (int number = 0; number < (samples.isEmpty() ? MADE_UP : samples.size()); number++) {
        float[] values =
            samples.isEmpty() ? madeUp(input, number) : input.apply(samples.get(number));
        float factor =
            samples.isEmpty() && (input.columns() != null || !isHarsh(number)) ? GENTLE_FACTOR : 1;
        List<TensorData> outputs =
            runtime.run(
                "the model", List.of(TensorData.ofFloats(graph.shape(graph.input()), values)));
        IntStream.range(0, names.size())
            .forEach(i -> observe(names.get(i), outputs.get(i).floats(), factor));
      }
    }
  }

  private void observe(String name, float[] values, float factor) {
    float[] sizes = largest.computeIfAbsent(name, _ -> new float[values.length]);
    for (int i = 0; i < values.length; i++) {
      sizes[i] = Math.max(sizes[i], factor * Math.abs(values[i]));
    }
  }

  /** Half are grey and of full contrast. */
  private static boolean isWriting(int number) {
    return number / 6 % 2 == 1;
  }

  private static boolean isHarsh(int number) {
    return isWriting(number) || number % 6 > 2;
  }

  /** Black, white, and blotches from coarse to as fine as noise; or records of standard scores. */
  private static float[] madeUp(Preprocessing input, int number) {
    SplittableRandom random = new SplittableRandom(number);
    if (input.columns() != null) {
      float[] scores = new float[Shapes.size(input.shape())];
      IntStream.range(0, scores.length).forEach(i -> scores[i] = (float) random.nextGaussian());
      return scores;
    }
    int side =
        number < 2 ? 1 : Math.min(2 << (number % 6), Math.max(input.height(), input.width()));
    byte[] pixels = new byte[3 * side * side];
    random.nextBytes(pixels);
    for (int i = 0; i < pixels.length; i++) {

      pixels[i] =
          number < 2
              ? (byte) -number
              : !isWriting(number) ? pixels[i] : (byte) (pixels[i % (side * side)] >> 7);
    }
    return input.apply(new Image(3, side, side, pixels));
  }

  /** A power of two, so that the servers' files hold no one sample's value. */
  private static double withRoom(double size) {
    return size == 0 ? 0 : Math.scalb(2.0, Math.getExponent(HEADROOM / Math.sqrt(2) * size));
  }

  /** The mean of the largest sizes that the channels of a value had. */
  double usual(String name, Channels channels) {
    return Arrays.stream(range(name, channels)).average().orElseThrow() / HEADROOM;
  }

  /**
   * What each channel of a value must be able to reach. Both signs count, so that a channel which
   * these inputs never turned on still has room.
   */
  double[] range(String name, Channels channels) {
    float[] sizes = largest.get(name);
    if (sizes == null) {
      return DoubleStream.generate(() -> Double.POSITIVE_INFINITY)
          .limit(channels.count())
          .toArray();
    }
    double[] seen = channels.reduce(sizes.length, i -> sizes[i], Math::max);
    double median = Arrays.stream(seen).sorted().toArray()[seen.length / 2];
    return Arrays.stream(seen)
        .map(size -> withRoom(Math.max(size, Math.min(median, quietFactor * size))))
        .toArray();
  }
}
