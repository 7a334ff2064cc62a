package dev.blindfold.compile.linear;

import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import com.google.protobuf.ByteString;
import dev.blindfold.compile.onnx.GraphBuilder;
import dev.blindfold.compile.onnx.Protos;
import dev.blindfold.core.DataType;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.layer.IntegerLayer;
import dev.blindfold.core.layer.LinearShape;
import dev.blindfold.core.layer.Window;
import dev.blindfold.core.model.GraphSpec;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A layer as the server runs it: W x mod 2³² in standard ONNX. Fast kernels take only bytes or
 * floats, so each word is cut into {@link Limbs}, which are multiplied apart and joined again.
 */
public final class IntegerGraph {
  /** The first with BitwiseAnd. */
  private static final int OPSET = 18;

  /** A large image's patches are gathered a band at a time, so that they stay in the cache. */
  private static final int BAND_BYTES = 512 << 10;

  /** Every band reads all of the weights. */
  private static final int MIN_BAND_POSITIONS = 16;

  private static final String FILE = "file";

  private IntegerGraph() {}

  /** The graph, from INT32 {@code [batch, inputs]} to INT32 {@code [batch, outputs]}. */
  public static ModelProto of(IntegerLayer layer) {
    return of(layer, BAND_BYTES);
  }

  static ModelProto of(IntegerLayer layer, int bandBytes) {
    GraphBuilder onnx = new GraphBuilder(OPSET);
    LinearShape shape = layer.shape();
    String weights = onnx.constant(shape.groups() == 1 ? matrix(layer) : kernel(layer));
    return build(onnx, layer, weights, bandBytes);
  }

  /**
   * The start of an ONNX file that computes the same, and whose rest is {@link
   * IntegerLayer#toBytes}. A device needs those bytes anyway, and so holds each weight once.
   */
  public static byte[] head(IntegerLayer layer) {
    GraphBuilder onnx = new GraphBuilder(OPSET);
    LinearShape shape = layer.shape();
    byte[] file = layer.toBytes();
    String stored =
        onnx.node(
            "Slice", FILE, onnx.longs(file.length - shape.weights()), onnx.longs(file.length));
    String kernel = onnx.reshape(stored, kernelShape(shape));
    String weights =
        shape.groups() == 1
            ? onnx.reshape(onnx.transpose(kernel, 2, 3, 1, 0), shape.fanIn(), shape.outChannels())
            : Limbs.cast(onnx, kernel, TensorProto.DataType.FLOAT);
    ModelProto.Builder last = ModelProto.newBuilder();
    last.getGraphBuilder()
        .addInitializer(
            Protos.tensor(
                    new TensorData(DataType.INT8, new int[] {file.length}, ByteBuffer.wrap(file)))
                .setName(FILE));
    // Protobuf merges messages that follow one another, and this tensor's last field is its data.
    ByteString whole =
        build(onnx, layer, weights, BAND_BYTES).toByteString().concat(last.build().toByteString());
    return whole.substring(0, whole.size() - file.length).toByteArray();
  }

  private static ModelProto build(
      GraphBuilder onnx, IntegerLayer layer, String weights, int bandBytes) {
    LinearShape shape = layer.shape();
    String input = onnx.input(GraphSpec.INPUT, DataType.INT32, -1, shape.inputs());
    String product =
        shape.groups() == 1
            ? matrixProduct(onnx, input, shape, weights, bandBytes)
            : groupedConvolution(onnx, input, layer, weights);
    return onnx.build(
        onnx.reshape(product, -1, shape.outputs()), DataType.INT32, -1, shape.outputs());
  }

  /** Patches times weights, with channels last so that a patch is a few long runs of bytes. */
  private static String matrixProduct(
      GraphBuilder onnx, String input, LinearShape shape, String weights, int bandBytes) {
    Window window = shape.window();
    Limbs limbs = Limbs.bytes(onnx);
    String words =
        onnx.transpose(onnx.reshape(input, -1, shape.inChannels(), window.inputs()), 0, 2, 1);
    String bytes = onnx.reshape(limbs.cut(words), -1, window.inputs(), shape.inChannels());
    int channels = shape.outChannels();
    int bands = bands(shape, bandBytes);
    int positions = window.outputs() / bands;

    UnaryOperator<String> multiply =
        patches -> {
          String products =
              onnx.node("MatMulInteger", onnx.reshape(patches, -1, shape.fanIn()), weights);
          return onnx.transpose(
              onnx.reshape(limbs.join(products), -1, positions, channels), 0, 2, 1);
        };
    int[] sources = window.sources();
    if (bands == 1 && Arrays.equals(sources, IntStream.range(0, window.inputs()).toArray())) {
      return multiply.apply(bytes);
    }
    // One more position, of zeros, stands for all of the padding; -1 is its index.
    String padded = onnx.node("Pad", bytes, onnx.longs(0, 0, 0, 0, 1, 0));
    UnaryOperator<String> band =
        indices -> multiply.apply(onnx.node("Gather", Map.of("axis", 1), padded, indices));
    String indices =
        onnx.constant(TensorData.ofInts(new int[] {bands, sources.length / bands}, sources));
    return bands == 1
        ? band.apply(indices)
        : onnx.transpose(
            onnx.scan(indices, band, DataType.INT32, -1, channels, positions), 1, 2, 0, 3);
  }

  /** The most equal runs of output positions whose patches each take at least {@code bytes}. */
  private static int bands(LinearShape shape, int bytes) {
    int positions = shape.window().outputs();
    long fewest = Math.max(MIN_BAND_POSITIONS, bytes / ((long) Integer.BYTES * shape.fanIn()));
    return IntStream.rangeClosed(1, (int) (positions / fewest))
        .filter(count -> positions % count == 0)
        .max()
        .orElse(1);
  }

  /** A row for each tap and then input channel, and a column for each output channel. */
  private static TensorData matrix(IntegerLayer layer) {
    LinearShape shape = layer.shape();
    int channels = shape.outChannels();
    int taps = shape.window().taps();
    int fanIn = shape.fanIn();
    byte[] matrix = new byte[layer.weights().length];
    for (int o = 0; o < channels; o++) {
      for (int j = 0; j < fanIn; j++) {
        matrix[(j % taps * shape.inChannels() + j / taps) * channels + o] =
            layer.weights()[o * fanIn + j];
      }
    }
    return new TensorData(DataType.INT8, new int[] {fanIn, channels}, ByteBuffer.wrap(matrix));
  }

  /** In floats, since integer kernels take one group at a time, and a depthwise layer has many. */
  private static String groupedConvolution(
      GraphBuilder onnx, String input, IntegerLayer layer, String weights) {
    LinearShape shape = layer.shape();
    Window.Axis rows = shape.window().rows();
    Window.Axis columns = shape.window().columns();
    Limbs limbs = Limbs.floats(onnx, layer.heaviest());
    String planes =
        onnx.reshape(limbs.cut(input), -1, shape.inChannels(), rows.inputs(), columns.inputs());
    if (rows.pad() < 0 || columns.pad() < 0) {
      // Conv takes no negative padding.
      planes =
          onnx.node(
              "Slice",
              planes,
              onnx.longs(Math.max(0, -rows.pad()), Math.max(0, -columns.pad())),
              onnx.longs(rows.inputs(), columns.inputs()),
              onnx.longs(2, 3));
    }
    Map<String, Object> attributes =
        Map.of(
            "group",
            shape.groups(),
            "strides",
            new int[] {rows.stride(), columns.stride()},
            "dilations",
            new int[] {rows.dilation(), columns.dilation()},
            "pads",
            new int[] {
              Math.max(0, rows.pad()),
              Math.max(0, columns.pad()),
              rows.padBehind(),
              columns.padBehind()
            });
    return limbs.join(
        Limbs.cast(
            onnx, onnx.node("Conv", attributes, planes, weights), TensorProto.DataType.INT32));
  }

  private static TensorData kernel(IntegerLayer layer) {
    float[] weights = new float[layer.weights().length];
    for (int i = 0; i < weights.length; i++) {
      weights[i] = layer.weights()[i];
    }
    return TensorData.ofFloats(kernelShape(layer.shape()), weights);
  }

  private static int[] kernelShape(LinearShape shape) {
    return new int[] {
      shape.outChannels(),
      shape.inChannels() / shape.groups(),
      shape.window().rows().kernel(),
      shape.window().columns().kernel()
    };
  }
}
