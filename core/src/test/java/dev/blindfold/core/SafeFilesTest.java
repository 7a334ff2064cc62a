package dev.blindfold.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SafeFilesTest {
  @TempDir Path folder;

  @Test
  void aFolderWithContentsIsNeverReplaced() throws IOException {
    SafeFiles.createFolder(folder.resolve("model"), Map.of("a/b", new byte[] {1}));
    assertThatThrownBy(
            () -> SafeFiles.createFolder(folder.resolve("model"), Map.of("a/b", new byte[] {2})))
        .hasMessageContaining("already exists");
    assertThat(Files.readAllBytes(folder.resolve("model/a/b"))).containsExactly(1);
  }

  @Test
  void aFailedWriteLeavesNothing() {
    Map<String, byte[]> clashing = new TreeMap<>(Map.of("a", new byte[1], "a/b", new byte[1]));
    assertThatThrownBy(() -> SafeFiles.createFolder(folder.resolve("model"), clashing))
        .isInstanceOf(BlindfoldException.class);
    assertThat(folder).isEmptyDirectory();
  }
}
