package dev.blindfold.compile.split;

import static java.nio.charset.StandardCharsets.UTF_8;

import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import dev.blindfold.client.internal.split.Perturbation;
import dev.blindfold.client.internal.split.SplitProtocol;
import dev.blindfold.compile.ModelWriter;
import dev.blindfold.compile.Part;
import dev.blindfold.compile.onnx.Protos;
import dev.blindfold.core.Json;
import dev.blindfold.core.Scheme;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.model.GraphSpec;
import dev.blindfold.core.model.LayerCost;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The middle of a network goes to the server; its ends and the perturbation stay on the device. */
public final class SplitCompiler {
  private SplitCompiler() {}

  /**
   * Packs the parts.
   *
   * @param tail the layers after a second cut, if there is one
   * @param serverSubtracts whether the server first subtracts noise of its own from the same
   *     distribution, as in the thesis's chapter 5
   */
  public static ModelWriter compile(
      Part head,
      Perturbation perturbation,
      Part body,
      @Nullable Part tail,
      boolean serverSubtracts) {
    ModelWriter model = new ModelWriter(Scheme.SPLIT);
    model.clientGraph(SplitProtocol.HEAD, head.onnx());
    model.clientFile(Perturbation.FILE, Json.write(perturbation).getBytes(UTF_8));
    model.serverGraph(
        SplitProtocol.BODY, serverSubtracts ? subtracting(body.onnx(), perturbation) : body.onnx());
    model.layer(head.cost(SplitProtocol.HEAD, "first layers", false));
    int features = Shapes.size(perturbation.shape());
    String noise =
        String.format(Locale.ROOT, "sigma %.3g", perturbation.sigma())
            + (perturbation.orders().length > 0
                ? ", " + perturbation.orders().length + " orders"
                : "");
    model.layer(new LayerCost("noise", noise, false, features, 0, features, features));
    model.layer(body.cost(SplitProtocol.BODY, tail == null ? "the rest" : "middle layers", true));
    if (tail != null) {
      model.clientGraph(SplitProtocol.TAIL, tail.onnx());
      model.layer(tail.cost(SplitProtocol.TAIL, "last layers", false));
    }
    return model;
  }

  private static ModelProto subtracting(ModelProto body, Perturbation noise) {
    String sample = "blindfold/sample";
    String corrected = "blindfold/corrected";
    ModelProto.Builder model = body.toBuilder();
    GraphProto.Builder graph = model.getGraphBuilder().clearNode();
    // The C++ library behind ONNX Runtime wants a deviation above zero.
    graph.addNode(
        Protos.node(
            "RandomNormalLike",
            Map.of("mean", noise.mean()[0], "scale", Math.max(1e-20, noise.sigma())),
            sample,
            GraphSpec.INPUT));
    graph.addNode(Protos.node("Sub", Map.of(), corrected, GraphSpec.INPUT, sample));
    body.getGraph()
        .getNodeList()
        .forEach(node ->
            graph.addNode(
                Protos.renamed(node, name -> name.equals(GraphSpec.INPUT) ? corrected : name)));
    return model.build();
  }
}
