package dev.blindfold.compile.onnx;

import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.image.Size;
import dev.blindfold.core.model.GraphSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Fits an exported classifier to the one form that the compiler takes: a single float image of
 * shape {@code [1, channels, height, width]} in, and a single tensor out.
 */
public final class SourceModel {
  private static final String PREFIX = "blindfold/";

  /** From this version on, initializers need not be listed as inputs. */
  private static final int MIN_IR_VERSION = 4;

  private static final Set<Integer> PIXEL_TYPES =
      Set.of(
          TensorProto.DataType.FLOAT_VALUE,
          TensorProto.DataType.UINT8_VALUE,
          TensorProto.DataType.FLOAT16_VALUE,
          TensorProto.DataType.DOUBLE_VALUE);

  private SourceModel() {}

  /**
   * Adapts {@code source}, or refuses it for every reason at once.
   *
   * @param size height and width, where the model leaves them open
   * @param output the output to use, where it has several, or a value inside it
   */
  public static ModelProto adapt(
      ModelProto source, @Nullable Size size, @Nullable String output, Rehearsal rehearsal) {
    OnnxFile.refuseIfAny(Malformations.in(source.getGraph()));
    ModelProto.Builder model =
        source.toBuilder().setIrVersion(Math.max(MIN_IR_VERSION, source.getIrVersion()));
    GraphProto.Builder graph = model.getGraphBuilder().clearValueInfo();
    Set<String> constants =
        graph.getInitializerList().stream().map(TensorProto::getName).collect(Collectors.toSet());
    List<ValueInfoProto> inputs =
        graph.getInputList().stream()
            .filter(input -> !constants.contains(input.getName()))
            .toList();
    List<String> outputs =
        output == null
            ? names(graph.getOutputList())
            : graph.getNodeList().stream()
                .flatMap(node -> node.getOutputList().stream())
                .filter(output::equals)
                .toList();
    List<String> problems = new ArrayList<>(UnknownOperators.in(source, rehearsal));
    if (inputs.size() != 1) {
      problems.add(
          "it takes "
              + inputs.size()
              + " inputs "
              + names(inputs)
              + ", and a classifier takes one image");
    }
    if (outputs.size() != 1) {
      problems.add(
          "its outputs are " + names(graph.getOutputList()) + "; choose one with --output");
    }
    int[] image = inputs.size() == 1 ? imageShape(inputs.get(0), size, problems) : new int[0];
    int batch =
        inputs.size() == 1
            ? Math.max(1, Arrays.stream(Protos.shapeOf(inputs.get(0))).findFirst().orElse(1))
            : 1;
    if (batch > GraphSpec.MAX_BATCH) {
      problems.add("its batch is fixed at " + batch + "; export it with a batch of 1");
    }
    OnnxFile.refuseIfAny(problems);

    graph
        .clearInput()
        .addInput(inputs.get(0))
        .clearOutput()
        .addOutputBuilder()
        .setName(outputs.get(0));
    ModelProto repeated = wrap(model.build(), image, batch);
    rehearse(repeated, image, rehearsal);
    return batch == 1 ? repeated : single(model.build(), image, batch, rehearsal).orElse(repeated);
  }

  /**
   * A graph that the runtime refuses is refused here, before anything is made of its later nodes.
   */
  private static void rehearse(ModelProto model, int[] image, Rehearsal rehearsal) {
    Optional<String> fault = fault(model, image, rehearsal);
    if (fault.isPresent()) {
      throw OnnxFile.refusal(
          Culprit.in(model, part -> fault(part, image, rehearsal).equals(fault))
                  .map(node -> "at " + node + ", ")
                  .orElse("")
              + fault.get());
    }
  }

  private static Optional<String> fault(ModelProto model, int[] image, Rehearsal rehearsal) {
    rehearsal.require(model.toByteArray(), probe(0, image));
    try {
      Probes.run(model, List.of(List.of(probe(0, image))));
      return Optional.empty();
    } catch (BlindfoldException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  private static TensorData probe(int number, int[] image) {
    return TensorData.ofFloats(Shapes.batched(1, image), Probes.input(number, Shapes.size(image)));
  }

  /** The image's channels, height and width. */
  private static int[] imageShape(
      ValueInfoProto input, @Nullable Size size, List<String> problems) {
    int[] shape = Protos.shapeOf(input);
    if (!PIXEL_TYPES.contains(input.getType().getTensorType().getElemType())) {
      problems.add("its input is not of floats or bytes");
    }
    int side = shape.length == 2 ? (int) Math.round(Math.sqrt(shape[1])) : 0;
    int[] image =
        switch (shape.length) {
          case 4 ->
              channelsLast(shape)
                  ? new int[] {shape[3], shape[1], shape[2]}
                  : new int[] {shape[1], shape[2], shape[3]};
          case 3 -> new int[] {1, shape[1], shape[2]};
          case 2 ->
              size != null && (long) size.height() * size.width() == shape[1]
                  ? new int[] {1, size.height(), size.width()}
                  : new int[] {side * side == shape[1] ? 1 : 0, side, side};
          default -> new int[] {0, 0, 0};
        };
    if (!isChannels(image[0])) {
      problems.add("its input " + Arrays.toString(shape) + " is not a batch of grey or RGB images");
    } else if (size == null && (image[1] < 0 || image[2] < 0)) {
      problems.add(
          "it leaves the image's size open; give the size that it was trained on with --size");
    } else if (size != null
        && ((image[1] > 0 && image[1] != size.height())
            || (image[2] > 0 && image[2] != size.width()))) {
      problems.add("its images are " + image[2] + "x" + image[1] + ", whatever --size says");
    } else {
      image = size == null ? image : new int[] {image[0], size.height(), size.width()};
      Image.requireSize(image[1], image[2]);
    }
    return image;
  }

  private static boolean channelsLast(int[] shape) {
    return shape.length == 4 && !isChannels(shape[1]) && isChannels(shape[3]);
  }

  private static boolean isChannels(int size) {
    return size == 1 || size == 3;
  }

  /** Puts layout and type changes in front. With {@code copies} above 1, each is the same image. */
  private static ModelProto wrap(ModelProto source, int[] image, int copies) {
    ModelProto.Builder model = source.toBuilder();
    GraphProto.Builder graph = model.getGraphBuilder().clearNode();
    ValueInfoProto input = graph.getInput(0);
    int[] declared = Protos.shapeOf(input);
    String value = PREFIX + "image";
    graph.setInput(0, Protos.valueInfo(value, DataType.FP32, Shapes.batched(1, image)));
    if (channelsLast(declared)) {
      value = add(graph, "Transpose", Map.of("perm", new int[] {0, 2, 3, 1}), value);
    } else if (declared.length < 4) {
      graph.addInitializer(
          Protos.longs(
              PREFIX + "shape", declared.length == 3 ? image : new int[] {1, Shapes.size(image)}));
      value = add(graph, "Reshape", Map.of(), value, PREFIX + "shape");
    }
    if (copies > 1) {
      value =
          add(
              graph,
              "Concat",
              Map.of("axis", 0),
              Collections.nCopies(copies, value).toArray(String[]::new));
    }
    graph.addNode(
        Protos.node(
                "Cast",
                Map.of("to", input.getType().getTensorType().getElemType()),
                input.getName(),
                value)
            .toBuilder()
            .clearName());
    graph.addAllNode(source.getGraph().getNodeList());
    value = graph.getOutput(0).getName();
    if (copies > 1) {
      graph.addInitializer(Protos.longs(PREFIX + "first", 0));
      value = add(graph, "Gather", Map.of("axis", 0), value, PREFIX + "first");
    }
    graph.getOutputBuilder(0).setName(value);
    return model.build();
  }

  /** The model with its fixed batch cut to 1, if that changes no result. */
  private static Optional<ModelProto> single(
      ModelProto source, int[] image, int batch, Rehearsal rehearsal) {
    try {
      ModelProto.Builder model = TracedGraph.fold(source).toBuilder();
      GraphProto.Builder graph = model.getGraphBuilder().clearValueInfo();
      graph.getOutputBuilder(0).clearType();
      Set<String> shapes =
          graph.getNodeList().stream()
              .filter(node -> Protos.operator(node).equals("Reshape"))
              .map(node -> node.getInput(1))
              .collect(Collectors.toSet());
      for (int i = 0; i < graph.getInitializerCount(); i++) {
        TensorProto constant = graph.getInitializer(i);
        int[] shape = shapes.contains(constant.getName()) ? Protos.ints(constant) : new int[0];
        if (shape.length > 0 && shape[0] == batch) {
          shape[0] = 1;
          graph.setInitializer(i, Protos.longs(constant.getName(), shape));
        }
      }
      ModelProto single = wrap(model.build(), image, 1);
      rehearsal.require(single.toByteArray(), probe(0, image));
      List<List<TensorData>> probes = List.of(List.of(probe(0, image)), List.of(probe(1, image)));
      List<List<TensorData>> expected = Probes.run(wrap(source, image, batch), probes);
      List<List<TensorData>> actual = Probes.run(single, probes);
      return IntStream.range(0, probes.size())
              .allMatch(i -> Probes.joins(actual.get(i).get(0), expected.get(i)))
          ? Optional.of(single)
          : Optional.empty();
    } catch (BlindfoldException needsWholeBatch) {
      return Optional.empty();
    }
  }

  private static String add(
      GraphProto.Builder graph, String operator, Map<String, ?> attributes, String... inputs) {
    graph.addNode(Protos.node(operator, attributes, PREFIX + operator, inputs));
    return PREFIX + operator;
  }

  private static List<String> names(List<ValueInfoProto> values) {
    return values.stream().map(ValueInfoProto::getName).toList();
  }
}
