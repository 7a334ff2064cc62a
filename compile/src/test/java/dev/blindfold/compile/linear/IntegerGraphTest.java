package dev.blindfold.compile.linear;

import static org.assertj.core.api.Assertions.assertThat;

import ai.onnx.proto.OnnxMl.ModelProto;
import com.google.protobuf.ByteString;
import dev.blindfold.compile.onnx.Protos;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.layer.IntegerLayer;
import dev.blindfold.core.layer.LinearShape;
import dev.blindfold.core.layer.Window;
import dev.blindfold.runtime.LocalBackend;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class IntegerGraphTest {
  private static Window.Axis axis(Random random) {
    int kernel = random.nextInt(1, 4);
    int stride = random.nextInt(1, 4);
    int dilation = random.nextInt(1, 3);
    int pad = random.nextInt(3);
    int inputs = random.nextInt(5, 12);
    return new Window.Axis(
        inputs,
        (inputs + pad + random.nextInt(3) - (kernel - 1) * dilation - 1) / stride + 1,
        kernel,
        stride,
        dilation,
        pad);
  }

  /** The graph as it runs on a processor that saturates, with five limbs. */
  private static ModelProto failingItsProbe(ModelProto model) {
    ByteString expected =
        Protos.tensor(TensorData.ofInts(new int[0], new int[] {Limbs.PROBE_PRODUCT})).getRawData();
    ModelProto.Builder changed = model.toBuilder();
    changed.getGraphBuilder().getInitializerBuilderList().stream()
        .filter(constant -> constant.getRawData().equals(expected))
        .findFirst()
        .orElseThrow()
        .setRawData(ByteString.copyFrom(new byte[Integer.BYTES]));
    return changed.build();
  }

  @Property(tries = 80, seed = "9")
  void theGraphIsTheProductMod2To32(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 3) int groups, @ForAll boolean saturates)
      throws IOException {
    Random random = new Random(seed);
    Window window = random.nextInt(5) == 0 ? Window.POINT : new Window(axis(random), axis(random));
    IntegerLayer layer = layer(random, groups, window);
    assertExact(IntegerGraph.of(layer), layer, saturates && groups == 1, random);
    assertExact(
        ModelProto.parseFrom(
            ByteString.copyFrom(IntegerGraph.head(layer))
                .concat(ByteString.copyFrom(layer.toBytes()))),
        layer,
        saturates && groups == 1,
        random);
  }

  @Property(tries = 30, seed = "9")
  void soIsOneThatWorksInBands(@ForAll long seed, @ForAll boolean saturates) {
    Random random = new Random(seed);
    Window.Axis wide = new Window.Axis(48, 48, 1, 1, 1, 0);
    IntegerLayer layer = layer(random, 1, new Window(axis(random), wide));
    ModelProto graph = IntegerGraph.of(layer, 1);
    assertThat(graph.getGraph().getNodeList()).anyMatch(node -> node.getOpType().equals("Scan"));
    assertExact(graph, layer, saturates, random);
  }

  private static IntegerLayer layer(Random random, int groups, Window window) {
    LinearShape shape =
        new LinearShape(
            random.nextInt(1, 3),
            groups * random.nextInt(1, 8),
            groups * random.nextInt(1, 8),
            groups,
            window);
    byte[] weights = new byte[shape.weights()];
    random.nextBytes(weights);
    return new IntegerLayer(shape, weights, new float[0], new float[0]);
  }

  private static void assertExact(
      ModelProto plain, IntegerLayer layer, boolean saturates, Random random) {
    LinearShape shape = layer.shape();
    int[] uniform = random.ints(shape.inputs()).toArray();
    int[] ones = IntStream.range(0, shape.inputs()).map(i -> -1).toArray();
    ModelProto graph = saturates ? failingItsProbe(plain) : plain;
    try (LocalBackend server = new LocalBackend(name -> graph.toByteArray())) {
      assertThat(
              server
                  .run("layer", TensorData.ofInts(new int[] {2, shape.inputs()}, uniform, ones))
                  .ints())
          .isEqualTo(
              IntStream.concat(
                      Arrays.stream(layer.apply(uniform)), Arrays.stream(layer.apply(ones)))
                  .toArray());
    }
  }
}
