package dev.blindfold.train.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.blindfold.core.Shapes;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.runtime.LocalBackend;
import dev.blindfold.train.csps.CspsNetworks;
import dev.blindfold.train.csps.CspsPresets;
import dev.blindfold.train.loop.Augmentation;
import dev.blindfold.train.loop.Recipe;
import dev.blindfold.train.loop.Trainer;
import dev.blindfold.train.scheme.Preset;
import dev.blindfold.train.scheme.Task;
import java.util.stream.Stream;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch;
import org.bytedeco.pytorch.global.torch.ScalarType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NetworkTest {
  static Stream<Layer> architectures() {
    return Stream.of(
        Architectures.uNet(4, 2, false, 3),
        Layers.sequence(Architectures.uNet(2, 4, true, 3), Layers.channelSoftmax()),
        Layers.sequence(Architectures.uNet(4, 2, false, 3), Spectra.levelled()),
        Architectures.smallCnn(4, 5),
        Architectures.smallCnn(4, 2, 5),
        CspsNetworks.backbone(
            CspsPresets.of(Preset.FAST, new Task(Preprocessing.unit(3, 84, 84), 5, 100)),
            new int[] {3, 13, 10}),
        Architectures.vgg7(4, 5),
        Architectures.vgg16(2, 5),
        Architectures.resNet9(4, 5),
        Architectures.resNet18(4, 5),
        Layers.sequence(
            Weighted.conv(2, 2, 1, true),
            Layers.leakyRelu(0.1),
            Layers.dropout(0.5),
            Layers.flatten(),
            Weighted.dense(2)));
  }

  @ParameterizedTest
  @MethodSource("architectures")
  void theExportedOnnxEqualsTheTrainedNetwork(Layer architecture) {
    Parameters parameters = new Parameters(1, ScalarType.Float);
    try (PointerScope scope = new PointerScope()) {
      Network network = new Network(architecture, new int[] {3, 13, 10}, parameters);
      new Trainer(
              parameters,
              new Recipe(1, 4, 0.01, 0.1, Recipe.Schedule.STEP, Augmentation.NONE),
              40,
              1)
          .run((batch, random) ->
              network
                  .forward(torch.randn(4, 3, 13, 10), true)
                  .sub(Torch.scalar(1))
                  .square()
                  .mean());
      Tensor images = torch.randn(3, 3, 13, 10);
      try (LocalBackend runtime = new LocalBackend(name -> network.onnx().toByteArray())) {
        TensorData exported =
            runtime.run(
                "network", TensorData.ofFloats(new int[] {3, 3, 13, 10}, Torch.floats(images)));
        assertThat(exported.shape()).isEqualTo(Shapes.batched(3, network.outputShape()));
        assertThat(exported.floats())
            .containsExactly(Torch.floats(network.forward(images, false)), within(2e-4f));
      }
    }
  }

  @Test
  void vgg16HasItsKnownMultiplyAdds() {
    assertThat(Network.multiplyAdds(Architectures.vgg16(64, 10), new int[] {3, 32, 32}))
        .isEqualTo(313_201_664L);
  }
}
