package dev.blindfold.compile.csps;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.client.internal.csps.CspsPlan;
import dev.blindfold.client.internal.csps.CspsProtocol;
import dev.blindfold.compile.ModelWriter;
import dev.blindfold.compile.Part;
import dev.blindfold.core.Json;
import dev.blindfold.core.Scheme;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.model.LayerCost;
import org.jspecify.annotations.Nullable;

/** The backbone goes to the server and the prediction network stays on the device. */
public final class CspsCompiler {
  private CspsCompiler() {}

  public static ModelWriter compile(
      CspsPlan plan, Part backbone, @Nullable Part projector, Part predictor) {
    int[] shape = backbone.inputShape();

    ModelWriter model = new ModelWriter(Scheme.CSPS);
    model.serverGraph(CspsProtocol.BACKBONE, backbone.onnx());
    model.clientGraph(CspsProtocol.PREDICTOR, predictor.onnx());
    if (!plan.equals(CspsPlan.PAPER)) {
      model.clientFile(CspsPlan.FILE, Json.write(plan).getBytes(UTF_8));
    }
    model.layer(binding("bind", plan, shape));
    model.layer(
        backbone.cost(
            CspsProtocol.BACKBONE, projector == null ? "U-Net" : "residual network", true));
    if (projector != null) {
      model.clientGraph(CspsProtocol.PROJECTOR, projector.onnx());
      model.layer(projector.cost(CspsProtocol.PROJECTOR, "perceptron", false));
    }
    model.layer(binding("unbind", plan, predictor.inputShape()));
    model.layer(
        predictor.cost(CspsProtocol.PREDICTOR, projector == null ? "CNN" : "perceptron", false));
    return model;
  }

  private static LayerCost binding(String name, CspsPlan plan, int[] shape) {
    long values = Shapes.size(shape);
    return new LayerCost(
        name,
        plan.binding().toString(),
        false,
        plan.binding().convolves() ? bindingCost(shape) : values * shape[2],
        0,
        values,
        values);
  }

  /** Multiply-adds to bind or unbind: two transforms of 2n log₂ n, and n complex products. */
  public static long bindingCost(int[] shape) {
    return Math.round(Shapes.size(shape) * (4 + 4 * Math.log(shape[1] * shape[2]) / Math.log(2)));
  }
}
