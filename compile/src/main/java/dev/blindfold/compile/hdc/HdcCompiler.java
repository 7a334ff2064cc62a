package dev.blindfold.compile.hdc;

import static java.nio.charset.StandardCharsets.UTF_8;

import ai.onnx.proto.OnnxMl.TensorProto;
import dev.blindfold.client.internal.hdc.HdcPlan;
import dev.blindfold.client.internal.hdc.HdcProtocol;
import dev.blindfold.client.internal.hdc.ItemMemory;
import dev.blindfold.compile.ModelWriter;
import dev.blindfold.compile.onnx.GraphBuilder;
import dev.blindfold.core.DataType;
import dev.blindfold.core.Json;
import dev.blindfold.core.Scheme;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.core.model.LayerCost;
import java.util.List;
import java.util.Map;

/** The item memories stay on the device, and every model's class vectors go to the server. */
public final class HdcCompiler {
  private HdcCompiler() {}

  /** {@code classVectors} have length 1, and are laid out as dimension, model, class. */
  public static ModelWriter compile(HdcPlan plan, List<ItemMemory> memories, float[] classVectors) {
    int size = plan.dimensions();
    int answers = classVectors.length / size;
    GraphBuilder onnx = new GraphBuilder();
    String query =
        onnx.node(
            "Cast",
            Map.of("to", TensorProto.DataType.FLOAT_VALUE),
            onnx.input(GraphSpec.INPUT, DataType.INT8, -1, size));
    // Any hypervector but the zero one is at least 1 long.
    String length =
        onnx.node(
            "Max",
            onnx.node("ReduceL2", Map.of("axes", new int[] {1}), query),
            onnx.constant(TensorData.ofFloats(new int[0], new float[] {1})));
    String cosines =
        onnx.node(
            "Div",
            onnx.node(
                "MatMul",
                query,
                onnx.constant(TensorData.ofFloats(new int[] {size, answers}, classVectors))),
            length);

    ModelWriter model = new ModelWriter(Scheme.HDC);
    model.serverGraph(HdcProtocol.SIMILARITY, onnx.build(cosines, DataType.FP32, -1, answers));
    model.clientFile(HdcPlan.FILE, Json.write(plan).getBytes(UTF_8));
    for (int key = 0; key < memories.size(); key++) {
      model.clientFile(HdcPlan.memoryFile(key), memories.get(key).toBytes());
    }
    int features = plan.centre().length;
    model.layer(
        new LayerCost("encode", "ID-based", false, (long) features * size, 0, features, size));
    model.layer(
        new LayerCost(
            "hash", "window " + plan.window(), false, 2L * plan.window() * size, 0, size, size));
    model.layer(
        new LayerCost(
            HdcProtocol.SIMILARITY,
            plan.models() + " models",
            true,
            classVectors.length,
            classVectors.length,
            size,
            answers));
    return model;
  }
}
