package dev.blindfold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.compile.onnx.GraphBuilder;
import dev.blindfold.core.DataType;
import dev.blindfold.core.TensorData;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.image.Preprocessing;
import dev.blindfold.core.image.Resize;
import dev.blindfold.core.model.GraphSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With labelled data, import stops at wrong flags, and the flags that it advises are right. */
class ImportAdviceIT {
  private static final int CLASSES = 12;
  private static final List<String> NUMBERS =
      IntStream.range(0, CLASSES).mapToObj(Integer::toString).toList();

  @TempDir Path folder;

  /** A dark colour image with a grey, reddish or bluish spot in one of four places. */
  private static Image image(int kind, int copy) {
    byte[] pixels = new byte[12];
    Arrays.fill(pixels, (byte) (30 + copy));
    for (int c = 0; c < 3; c++) {
      pixels[4 * c + kind % 4] = (byte) (c == kind / 4 ? 220 : 120);
    }
    return new Image(3, 2, 2, pixels);
  }

  /** The nearest-prototype network for images that were prepared in this way. */
  private void write(List<String> names, double scale, double[] mean, double[] std, boolean bgr)
      throws IOException {
    Preprocessing trained = new Preprocessing(3, 2, 2, Resize.STRETCH, bgr, scale, mean, std);
    float[][] prototypes = new float[CLASSES][];
    for (int kind = 0; kind < CLASSES; kind++) {
      prototypes[kind] = trained.apply(image(kind, 0));
      Path images = Files.createDirectories(folder.resolve("data").resolve(names.get(kind)));
      for (int copy = 0; copy < 4; copy++) {
        Files.write(images.resolve(copy + ".png"), image(kind, copy).png());
      }
    }
    GraphBuilder onnx = new GraphBuilder();
    String x = onnx.reshape(onnx.input(GraphSpec.INPUT, DataType.FP32, 1, 3, 2, 2), 1, 12);
    // A prototype counts only from close by, so that another scaling finds none.
    String gaps =
        onnx.node(
            "Sub", x, onnx.constant(TensorData.ofFloats(new int[] {CLASSES, 12}, prototypes)));
    String distances = onnx.node("ReduceL1", Map.of("axes", new int[] {1}), gaps);
    String reach =
        onnx.constant(
            TensorData.ofFloats(new int[0], new float[] {(float) (50 * trained.gain(0))}));
    String scores = onnx.node("Relu", onnx.node("Sub", reach, distances));
    Files.write(
        folder.resolve("net.onnx"), onnx.build(scores, DataType.FP32, CLASSES, 1).toByteArray());
  }

  private Run run(Object... flags) {
    return Run.of(
        Stream.concat(
                Stream.of(
                    "import",
                    folder.resolve("net.onnx"),
                    "--out",
                    folder.resolve("model"),
                    "--data",
                    folder.resolve("data"),
                    "--json"),
                Arrays.stream(flags))
            .toArray());
  }

  private void assertAdviceIsRight(String... words) throws IOException {
    Run refused = run();
    refused.assertFails(2, words);
    assertThat(folder.resolve("model")).doesNotExist();
    List<Object> flags = new ArrayList<>();
    Pattern.compile("--(scale|mean|std) [\\d.,]*\\d|--bgr")
        .matcher(refused.err())
        .results()
        .forEach(flag -> flags.add(flag.group().replace(' ', '=')));
    Matcher order = Pattern.compile("one a line, [^:]*: (.*?)\\. ").matcher(refused.err());
    if (order.find()) {
      flags.add(
          "--classes="
              + Files.writeString(folder.resolve("names.txt"), order.group(1).replace(", ", "\n")));
    }
    assertThat(run(flags.toArray()).json().at("/comparison/accuracy").asDouble()).isEqualTo(1);
  }

  @Test
  void aMissingMeanAndDeviation() throws IOException {
    write(
        NUMBERS,
        255,
        new double[] {0.485, 0.456, 0.406},
        new double[] {0.229, 0.224, 0.225},
        false);
    assertAdviceIsRight("--mean 0.485,0.456,0.406 --std 0.229,0.224,0.225.");
  }

  @Test
  void caffesBlueFirstAndFoldersInTheOrderOfText() throws IOException {
    write(
        NUMBERS.stream().sorted().toList(),
        1,
        new double[] {103.939, 116.779, 123.68},
        new double[] {1, 1, 1},
        true);
    assertAdviceIsRight("--scale 1 ", "--bgr", "sorted as text: 0, 1, 10, 11, 2");
  }

  @Test
  void namesInAnOrderThatFollowsNoRule() throws IOException {
    write(
        List.of("k", "c", "a", "l", "e", "b", "j", "d", "i", "f", "h", "g"),
        255,
        new double[3],
        new double[] {1, 1, 1},
        false);
    assertAdviceIsRight("with --classes", "k, c, a, l");
  }

  @Test
  void whereNothingHelpsTheModelIsWrittenWithAWarning() throws IOException {
    write(NUMBERS, 7, new double[] {90, 90, 90}, new double[] {1, 1, 1}, false);
    Run run = run();
    assertThat(run.status()).isZero();
    assertThat(run.err()).contains("little better than guessing");
  }
}
