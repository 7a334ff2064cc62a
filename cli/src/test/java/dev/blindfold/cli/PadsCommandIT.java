package dev.blindfold.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blindfold.client.PadStock;
import dev.blindfold.core.Progress;
import dev.blindfold.testkit.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PadsCommandIT {
  private static final Path MODEL = Fixtures.of("pad");

  @TempDir Path folder;

  private PadStock stock(String machine) {
    return PadStock.open(MODEL, folder.resolve(machine), Progress.SILENT);
  }

  /** A limit on the size of files makes writes fail just as a full disk does. */
  @Test
  void aFullDiskLosesNoHandOver() throws IOException {
    Path file = folder.resolve("file");
    String maker = stock("trusted").device();
    stock("trusted").export(40, file, stock("device").device());
    ProcessBuilder command = Run.java(Main.class, "pads", MODEL, "--import", file, "--by", maker);
    command.command().addAll(0, List.of("sh", "-c", "ulimit -f 256; exec \"$@\"", "sh"));
    command.environment().put("BLINDFOLD_STATE", folder.resolve("device").toString());
    Run.of(command).assertFails(1, "cannot use the stock of pads", "File too large");
    assertThat(stock("device").folder()).isEmptyDirectory();
    assertThat(stock("device").importFrom(file, maker).count()).isEqualTo(40);
  }

  /** Each is refused as text, so nothing is looked up or contacted. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "127.0.0.1:8000",
        "[::1]:8000",
        "localhost:8000",
        "http://",
        "http://a b",
        ":8000",
        ""
      })
  void anAddressThatIsNoUrlIsRefusedWithAnExample(String address) {
    Run.of("pads", MODEL, "--count", 1, "--from", address).assertFails(2, "looks like http://");
    Run.of("predict", MODEL, Fixtures.TROUSER, "--server", address)
        .assertFails(2, "looks like http://");
  }
}
