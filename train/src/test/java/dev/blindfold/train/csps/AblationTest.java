package dev.blindfold.train.csps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.blindfold.client.internal.csps.Binding;
import dev.blindfold.client.internal.csps.Bindings;
import dev.blindfold.client.internal.csps.HrrBinding;
import dev.blindfold.core.Shapes;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.train.net.Network;
import dev.blindfold.train.net.Parameters;
import dev.blindfold.train.net.Torch;
import dev.blindfold.train.scheme.Preset;
import dev.blindfold.train.scheme.Settings;
import dev.blindfold.train.scheme.Task;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AblationTest {
  @Property(tries = 60, seed = "41")
  void autogradsBindingsEqualTheDevices(
      @ForAll Binding.Kind kind,
      @ForAll boolean projection,
      @ForAll @IntRange(min = 2, max = 9) int side,
      @ForAll long seed) {
    Torch.seed(seed);
    int[] shape = {2, side, kind.convolves() ? 11 - side : side};
    Binding device = Bindings.of(kind, projection, shape);
    TorchBinding autograd = new TorchBinding(kind, projection);
    Tensor image = torch.randn(Shapes.longs(Shapes.batched(1, shape)));
    Binding.Key drawn = device.draw(new Random(seed));
    Tensor other = autograd.draw(image);
    Map.of(
            drawn,
            autograd.key(Torch.tensor(Shapes.batched(1, shape), drawn.values())),
            device.key(Torch.floats(autograd.values(other, image))),
            other)
        .forEach((key, secret) -> {
          assertThat(Torch.floats(autograd.bind(image, secret)))
              .containsExactly(key.bind(Torch.floats(image)), within(1e-4f));
          assertThat(Torch.floats(autograd.unbind(image, secret)))
              .containsExactly(key.unbind(Torch.floats(image)), within(0.05f));
          if (kind != Binding.Kind.VTB) {
            assertThat(key.unbind(key.bind(Torch.floats(image))))
                .containsExactly(Torch.floats(image), within(0.01f));
          }
        });
  }

  @Test
  void theHilbertCurveVisitsEveryPixelByStepsOfOne() {
    int[] path = HrrBinding.hilbert(16, 16);
    assertThat(path).doesNotHaveDuplicates().hasSize(256);
    assertThat(
            IntStream.range(1, 256)
                .map(i ->
                    Math.abs(path[i] / 16 - path[i - 1] / 16)
                        + Math.abs(path[i] % 16 - path[i - 1] % 16)))
        .containsOnly(1);
    assertThat(HrrBinding.hilbert(5, 7))
        .containsExactlyInAnyOrder(IntStream.range(0, 35).toArray());
  }

  @Test
  void largeImagesAreHalvedAndTheServerKeepsItsShare() {
    Task task = new Task(Preprocessing.unit(3, 85, 70), 10, 1000);
    int[] shape = task.input().shape();
    CspsSettings strided = CspsPresets.of(Preset.FAST, task);
    long server = Network.multiplyAdds(CspsNetworks.backbone(strided, shape), shape);
    CspsSettings whole = Settings.override(strided, Map.of("stride", "1"));

    assertThat(3 * server)
        .isLessThan(Network.multiplyAdds(CspsNetworks.backbone(whole, shape), shape));
    assertThat(server)
        .isGreaterThan(Network.multiplyAdds(CspsNetworks.predictor(strided, shape, 10), shape));
  }

  @ParameterizedTest
  @ValueSource(strings = {"resnet50", "rezero50"})
  void aDeepBackboneHasFiftyLayers(String backbone) {
    Task task = new Task(Preprocessing.unit(3, 32, 32), 10, 1000);
    Parameters parameters = new Parameters(0);
    CspsNetworks.backbone(
            Settings.override(CspsPresets.of(Preset.FAST, task), Map.of("backbone", backbone)),
            task.input().shape())
        .lower(task.input().shape(), parameters);
    assertThat(parameters.learned())
        .filteredOn(tensor -> tensor.dim() > 1)
        .as("and four shortcuts, which do not count")
        .hasSize(50 + 4);
  }
}
