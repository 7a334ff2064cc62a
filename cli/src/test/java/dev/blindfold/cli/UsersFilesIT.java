package dev.blindfold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.blindfold.core.Scheme;
import dev.blindfold.device.DeviceMain;
import dev.blindfold.testkit.Fixtures;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Files as users bring them: in any form, damaged, or far larger than memory. */
class UsersFilesIT {
  private static final Path FORMS = Path.of("../core/src/test/resources/pillow");
  @TempDir Path folder;

  @Test
  void onePictureInEveryFormGetsOneAnswer() {
    JsonNode answers = Run.of("predict", Fixtures.of("pad"), FORMS, "--json").json();
    // The others show something else: white where they are transparent, or dithered dots.
    assertThat(answers)
        .hasSize(35)
        .filteredOn(answer -> !answer.get("input").asString().matches(".*(alpha|grey-1\\.|fax).*"))
        .hasSize(27)
        .allSatisfy(answer -> {
          assertThat(answer.get("label")).isEqualTo(answers.get(2).get("label"));
          assertThat(answer.get("confidence").asDouble())
              .isCloseTo(answers.get(2).get("confidence").asDouble(), within(0.05));
        });
  }

  @Test
  void csvKeepsNamesAsTextAndABadFileOrFolderStopsNothing() throws IOException {
    Files.copy(Models.IMAGE, folder.resolve("=1+1,\"x\".png"));
    Files.write(folder.resolve("phone.heic"), "\0\0\0\030ftypheic".getBytes(UTF_8));
    ProcessBuilder command =
        Run.java(
            DeviceMain.class,
            "predict",
            Models.of(Scheme.PAD).toAbsolutePath(),
            Files.createDirectory(folder.resolve("empty")),
            "phone.heic",
            "=1+1,\"x\".png",
            "--csv");
    Run run = Run.of(command.directory(folder.toFile()));
    assertThat(run.out())
        .startsWith("input,label,confidence\r\n\"'=1+1,\"\"x\"\".png\",Trouser,0.")
        .hasLineCount(2);
    assertThat(run.err())
        .hasLineCount(2)
        .contains("holds no images", "phone.heic", "export it as a JPEG");
    assertThat(run.status()).isEqualTo(2);
  }

  @Test
  void anImageThatClaimsGigabytesIsRefusedUnderASmallHeap() throws IOException {
    for (int side : new int[] {10_000, 60_000}) {
      byte[] png = Files.readAllBytes(FORMS.resolve("plain.png"));
      ByteBuffer.wrap(png).putInt(16, side).putInt(20, side);
      Run.of(
              Run.java(
                  DeviceMain.class,
                  "predict",
                  Models.tiny(),
                  Files.write(folder.resolve("big.png"), png)))
          .assertFails(2, "big.png", side + "x" + side);
    }
  }

  @Test
  void dataLargerThanTheHeapIsScored() throws IOException {
    int count = 400;
    Files.write(
        folder.resolve("t10k-labels-idx1-ubyte"),
        ByteBuffer.allocate(8 + count).putInt(0x801).putInt(count).array());
    try (OutputStream out = Files.newOutputStream(folder.resolve("t10k-images-idx3-ubyte"))) {
      out.write(
          ByteBuffer.allocate(16).putInt(0x803).putInt(count).putInt(500).putInt(500).array());
      for (int i = 0; i < count; i++) {
        out.write(new byte[500 * 500]);
      }
    }
    ProcessBuilder command =
        Run.java(Main.class, "eval", Models.tiny(), "--data", folder, "--json");
    command.command().set(1, "-Xmx48m");
    assertThat(Run.of(command).json().get("count").asInt()).isEqualTo(count);
  }
}
