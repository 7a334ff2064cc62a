package dev.blindfold.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.blindfold.core.BlindfoldException;
import dev.blindfold.core.Progress;
import dev.blindfold.core.Sha256;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KnownDataTest {
  private static final byte[] TABLE = "size,label\n1,cat\n2,dog\n".getBytes(UTF_8);

  private final List<String> asked = new CopyOnWriteArrayList<>();
  private volatile byte[] served = TABLE;
  private HttpServer server;
  private String address;
  private KnownData pets;

  @TempDir Path cache;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            asked.add(exchange.getRequestURI().getPath());
            exchange.sendResponseHeaders(served.length == 0 ? 404 : 200, 0);
            exchange.getResponseBody().write(served);
          }
        });
    server.start();
    address = "http://127.0.0.1:" + server.getAddress().getPort();
    pets =
        new KnownData(
            "pets",
            address + "/home/",
            List.of(new KnownData.Download("pets.csv", TABLE.length, Sha256.of(TABLE))),
            List.of());
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void aFileIsDownloadedOnceAndAgainIfItsCopyIsDamaged() throws IOException {
    Path file = pets.fetch(cache, null, Progress.SILENT);
    assertThat(Dataset.read(pets.fetch(cache, null, Progress.SILENT)).classes())
        .containsExactly("cat", "dog");
    Files.writeString(file, "size");
    assertThat(pets.fetch(cache, address + "/mirror", Progress.SILENT)).hasBinaryContent(TABLE);
    assertThat(asked).containsExactly("/home/pets.csv", "/mirror/pets/pets.csv");
  }

  @ParameterizedTest
  @CsvSource({"0,404", "5,checksum", "5000000,checksum"})
  void aWrongFileIsRefusedAndNothingIsKept(int length, String words) {
    served = Arrays.copyOf(TABLE, length);
    assertThatThrownBy(() -> pets.fetch(cache, null, Progress.SILENT))
        .isInstanceOf(BlindfoldException.class)
        .hasMessageContainingAll("cannot download", words);
    assertThat(cache.resolve("pets")).isEmptyDirectory();
  }

  @Test
  void otherPathsAreLeftAloneAndEveryNameHasChecksums() {
    assertThat(KnownData.resolve(cache.resolve("mnist"), Progress.SILENT))
        .isEqualTo(cache.resolve("mnist"));
    assertThat(KnownData.all())
        .hasSize(7)
        .flatExtracting(KnownData::files)
        .allSatisfy(file -> assertThat(file.sha256()).matches("[0-9a-f]{64}"));
  }
}
