package dev.blindfold.compile.onnx;

import static java.util.Objects.requireNonNull;

import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.TensorSpec;
import dev.blindfold.runtime.Folding;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A network for one input, with its constants folded and every value seen on probe inputs. */
public final class TracedGraph {
  private static final int PROBES = 2;

  private final ModelProto model;
  private final Map<String, TensorProto> constants = new HashMap<>();
  private final Map<String, List<NodeProto>> readers = new HashMap<>();
  private final Map<String, List<TensorData>> seen = new HashMap<>();

  /** Traces a model with one float input, whose batch is free or 1, and one output. */
  public TracedGraph(ModelProto source) {
    ModelProto.Builder pinned = source.toBuilder();
    ValueInfoProto input = source.getGraph().getInput(0);
    int[] shape = Protos.shapeOf(input);
    shape[0] = 1;
    pinned.getGraphBuilder().setInput(0, Protos.valueInfo(input.getName(), DataType.FP32, shape));
    List<TensorData> inputs =
        IntStream.range(0, PROBES)
            .mapToObj(i -> TensorData.ofFloats(shape, Probes.input(i, Shapes.size(shape))))
            .toList();
    model = FixedValues.fold(pinned.build(), inputs.getFirst(), TracedGraph::fold);
    model
        .getGraph()
        .getInitializerList()
        .forEach(constant -> constants.put(constant.getName(), constant));
    ModelProto.Builder open = model.toBuilder();
    GraphProto.Builder everything = open.getGraphBuilder().clearOutput();
    for (NodeProto node : nodes()) {
      Protos.reads(node)
          .forEach(name -> readers.computeIfAbsent(name, key -> new ArrayList<>()).add(node));
    }
    FixedValues.tensors(model.getGraph())
        .forEach(name -> everything.addOutputBuilder().setName(name));
    seen.put(input(), inputs);
    try {
      for (List<TensorData> outputs :
          Probes.run(open.build(), inputs.stream().map(List::of).toList())) {
        for (int i = 0; i < outputs.size(); i++) {
          seen.computeIfAbsent(everything.getOutput(i).getName(), key -> new ArrayList<>())
              .add(outputs.get(i));
        }
      }
    } catch (BlindfoldException e) {
      throw new BadInputException("the model cannot be imported: " + e.getMessage(), e);
    }
  }

  /** {@code model} after ONNX Runtime's basic optimisations, with its constants as initializers. */
  static ModelProto fold(ModelProto model) {
    try {
      return ModelProto.parseFrom(Folding.fold(model.toByteArray()));
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException("ONNX Runtime wrote a model that cannot be read", e);
    }
  }

  /** The same network, ending at one of its values. */
  public TracedGraph upTo(String value) {
    if (value.equals(output())) {
      return this;
    }
    ModelProto.Builder shorter = model.toBuilder();
    shorter.getGraphBuilder().clearOutput().addOutputBuilder().setName(value);
    return new TracedGraph(Rewrite.pruned(shorter.build()));
  }

  public String input() {
    return model.getGraph().getInput(0).getName();
  }

  public String output() {
    return model.getGraph().getOutput(0).getName();
  }

  /** In an order in which they can run. */
  public List<NodeProto> nodes() {
    return model.getGraph().getNodeList();
  }

  public @Nullable TensorProto constant(String name) {
    return constants.get(name);
  }

  /** Whether {@code name} is computed from the input, and has one shape whatever that is. */
  public boolean isValue(String name) {
    return seen.containsKey(name)
        && seen(name).stream().allMatch(probe -> Arrays.equals(probe.shape(), shape(name)));
  }

  public boolean isFloatValue(String name) {
    return isValue(name) && spec(name).type() == DataType.FP32;
  }

  public int[] shape(String value) {
    return spec(value).shape();
  }

  /** A value's type and whole shape. */
  public TensorSpec spec(String value) {
    return new TensorSpec(seen(value).get(0).type(), seen(value).get(0).shape());
  }

  /** What a value was on each probe. */
  public List<TensorData> seen(String value) {
    return requireNonNull(seen.get(value), value);
  }

  /** The node that reads {@code value}, if nothing else needs it. */
  public Optional<NodeProto> onlyReader(String value) {
    return readers(value).size() == 1 && !value.equals(output())
        ? Optional.of(readers(value).get(0))
        : Optional.empty();
  }

  /** Whether a node reads {@code value}, or it is the output. */
  public boolean isNeeded(String value) {
    return !readers(value).isEmpty() || value.equals(output());
  }

  public Optional<NodeProto> producer(String value) {
    return nodes().stream().filter(node -> node.getOutputList().contains(value)).findAny();
  }

  List<NodeProto> readers(String value) {
    return readers.getOrDefault(value, List.of());
  }

  /** A model with no graph yet, in this one's operator sets. */
  ModelProto.Builder emptyModel() {
    ModelProto.Builder empty =
        ModelProto.newBuilder().setIrVersion(model.getIrVersion()).setProducerName("blindfold");
    return empty.addAllOpsetImport(model.getOpsetImportList());
  }
}
