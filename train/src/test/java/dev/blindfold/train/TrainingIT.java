package dev.blindfold.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.Progress;
import dev.blindfold.core.Scheme;
import dev.blindfold.core.Sha256;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.data.Dataset;
import dev.blindfold.data.Example;
import dev.blindfold.train.loop.Augmentation;
import dev.blindfold.train.scheme.Preset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class TrainingIT {
  @TempDir Path folder;

  private static Dataset stripes() {
    Random random = new Random(13);
    List<Example> examples =
        IntStream.range(0, 120)
            .mapToObj(i -> {
              byte[] pixels = new byte[64];
              for (int at = 0; at < 64; at++) {
                pixels[at] = (byte) (random.nextInt(50) + 200 * ((i % 2 == 0 ? at : at / 8) % 2));
              }
              return new Example(i % 2, i, () -> new Image(1, 8, 8, pixels));
            })
            .toList();
    return new Dataset("stripes", List.of("upright", "level"), examples, List.of(), List.of());
  }

  private ClientFolder train(String name, int epochs, boolean resume, Progress progress) {
    Map<String, String> settings =
        Map.of("epochs", Integer.toString(epochs), "width", "4", "predictor_width", "4");
    return Training.run(
        stripes(),
        new TrainingRequest(Scheme.CSPS, Preset.FAST, settings, 1000, null, 5, resume),
        folder.resolve(name),
        progress);
  }

  /** Stops a run in the middle of its third epoch. */
  private void interrupt() {
    Progress killer =
        new Progress() {
          @Override
          public void update(String task, long done, long total) {
            if (task.equals("Training") && done * 8 > total * 5) {
              throw new IllegalStateException("killed");
            }
          }

          @Override
          public void note(String line) {}
        };
    assertThatThrownBy(() -> train("broken", 4, false, killer)).hasMessage("killed");
  }

  @Test
  void aResumedRunEndsWithTheSameModelAsAnUnbrokenOne() {
    interrupt();
    assertThat(folder.resolve("broken")).doesNotExist();
    List<String> notes = new ArrayList<>();
    ClientFolder resumed =
        train(
            "broken",
            4,
            true,
            new Progress() {
              @Override
              public void update(String task, long done, long total) {}

              @Override
              public void note(String line) {
                notes.add(line);
              }
            });
    assertThat(notes).contains("Resuming after epoch 2");
    assertThat(resumed.checksum()).isEqualTo(train("whole", 4, false, Progress.SILENT).checksum());
    assertThat(folder.resolve("broken.checkpoint")).doesNotExist();
  }

  @Test
  void aCheckpointIsNeitherOverwrittenNorMisused() throws IOException {
    interrupt();
    assertThatThrownBy(() -> train("broken", 4, false, Progress.SILENT))
        .hasMessageContaining("--resume");
    assertThatThrownBy(() -> train("broken", 5, true, Progress.SILENT))
        .hasMessageContaining("epochs was 4, not 5");
    byte[] bytes = Files.readAllBytes(folder.resolve("broken.checkpoint"));
    bytes[bytes.length / 2] ^= 1;
    Files.write(folder.resolve("broken.checkpoint"), bytes);
    assertThatThrownBy(() -> train("broken", 4, true, Progress.SILENT))
        .hasMessageContaining("damaged");
  }

  @ParameterizedTest
  @CsvSource({
    "colour,red,there is no setting",
    "epochs,0,from 1",
    "epochs,many,its default",
    "epochs,1.5,its default",
    "architecture,lenet,resnet9"
  })
  void aBadSettingIsNamed(String name, String value, String message) {
    assertThatThrownBy(() ->
            Training.run(
                stripes(),
                TrainingRequest.of(Scheme.PAD, Map.of(name, value)),
                folder.resolve("model"),
                Progress.SILENT))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll(name, message);
  }

  @ParameterizedTest
  @EnumSource(Augmentation.class)
  void augmentationKeepsTheSizeAndVariesTheImage(Augmentation augmentation) {
    SplittableRandom random = new SplittableRandom(14);
    byte[] pixels = new byte[3 * 16 * 17];
    random.nextBytes(pixels);
    List<Image> images =
        Stream.generate(() -> augmentation.apply(new Image(3, 16, 17, pixels), random))
            .limit(30)
            .toList();
    assertThat(images).allMatch(image -> image.height() == 16 && image.width() == 17);
    assertThat(images.stream().map(image -> Sha256.of(image.pixels())).distinct().count() > 5)
        .isEqualTo(augmentation != Augmentation.NONE);
  }
}
