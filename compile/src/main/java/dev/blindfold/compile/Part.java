package dev.blindfold.compile;

import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import dev.blindfold.compile.onnx.Protos;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.model.LayerCost;
import java.util.Arrays;

/** A float network with one input, one output and a free batch, and its work for one input. */
public record Part(ModelProto onnx, long multiplyAdds, long weights) {
  /** One input's shape. */
  public int[] inputShape() {
    return item(onnx.getGraph().getInput(0));
  }

  public LayerCost cost(String name, String kind, boolean onServer) {
    return new LayerCost(
        name,
        kind,
        onServer,
        multiplyAdds,
        weights,
        Shapes.size(inputShape()),
        Shapes.size(item(onnx.getGraph().getOutput(0))));
  }

  /** A declared shape without its batch. */
  static int[] item(ValueInfoProto value) {
    int[] shape = Protos.shapeOf(value);
    return Arrays.copyOfRange(shape, 1, shape.length);
  }
}
