package dev.blindfold.client.internal.stock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OriginTest {
  @TempDir Path folder;

  private Origin origin(String machine, String subject) throws IOException {
    StateFolder state =
        new StateFolder(
            folder.resolve("state"),
            _ -> {},
            Files.writeString(folder.resolve("machine-id"), machine));
    return new Origin(state, state.resolve("block"), subject);
  }

  /** A disk's image or snapshot keeps every inode and birth time. */
  @Test
  void theSameFilesFitNoOtherMachineSubjectOrPath() throws IOException {
    origin("one", "id").mark();
    assertThat(origin("one", "id").advance()).isTrue();
    assertThat(origin("two", "id").holds()).isFalse();
    assertThat(origin("two", "id").advance()).isFalse();
    assertThat(origin("one", "other").holds()).isFalse();
    assertThat(origin("one", "id").holds()).isTrue();
    Files.createSymbolicLink(
        folder.resolve("state"), Files.move(folder.resolve("state"), folder.resolve("snapshot")));
    assertThat(origin("one", "id").holds()).isFalse();
  }

  @Test
  void aBackupThatOnlyReadsOrRelabelsChangesNothing() throws IOException {
    origin("one", "id").mark();
    try (Stream<Path> paths = Files.walk(folder.resolve("state"))) {
      for (Path path : paths.toList()) {
        Files.setPosixFilePermissions(path, Files.getPosixFilePermissions(path));
        if (Files.isRegularFile(path)) {
          Files.createLink(folder.resolve("link"), path);
        }
      }
    }
    assertThat(origin("one", "id").advance()).isTrue();
  }

  @Test
  void itHoldsWhileManyAdvanceIt() throws IOException {
    Origin origin = origin("one", "id");
    origin.mark();
    assertThat(
            IntStream.range(0, 4)
                .mapToObj(_ ->
                    CompletableFuture.supplyAsync(
                        () ->
                            IntStream.range(0, 300)
                                .allMatch(_ -> assertDoesNotThrow(origin::advance)),
                        task -> new Thread(task).start()))
                .toList())
        .allMatch(CompletableFuture::join);
  }
}
