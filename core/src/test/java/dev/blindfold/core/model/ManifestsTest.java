package dev.blindfold.core.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class ManifestsTest {
  @TempDir Path folder;

  private final String written =
      new String(Manifests.write(Map.of("mean", 0.1307, "name", "é")), UTF_8);

  private Manifests.Sealed<JsonNode> read(String text) throws IOException {
    Files.writeString(folder.resolve(Manifests.FILE), text);
    return Manifests.read(folder, JsonNode.class);
  }

  @Test
  void lineEndsAndAByteOrderMarkDoNotCount() throws IOException {
    assertThat(read("\uFEFF" + written.replace("\n", "\r\n"))).isEqualTo(read(written));
  }

  @Test
  void aChangedValueIsDamage() {
    assertThatThrownBy(() -> read(written.replace("0.1307", "0.1308")))
        .hasMessageContaining("damaged");
    assertThatThrownBy(() -> read(written.substring(0, 40))).hasMessageContaining("damaged");
  }

  @Test
  void aNewerFormatAsksForAnUpgrade() {
    assertThatThrownBy(() -> read(written.replace("\"format\" : 1", "\"format\" : 99")))
        .hasMessageContaining("upgrade");
  }

  @Test
  void aListedFileCannotLieOutside() {
    assertThatThrownBy(() -> Manifests.readListed(folder, "../secret", ""))
        .hasMessageContaining("outside its folder");
  }
}
