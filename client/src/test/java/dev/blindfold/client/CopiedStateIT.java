package dev.blindfold.client;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.blindfold.core.Progress;
import dev.blindfold.core.model.ClientFolder;
import dev.blindfold.testkit.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** However a state folder is copied or put back, no mask is sent twice. */
class CopiedStateIT {
  private static final Path PAD = Fixtures.of("pad");

  private final List<String> notices = new ArrayList<>();
  private final List<String> masks = new ArrayList<>();
  private Path model = Fixtures.TINY;

  @TempDir Path folder;

  enum Restore {
    REPLACED,
    RENAMED,
    OVERWRITTEN,
    OVERWRITTEN_AND_PRUNED,
    ONLY_FILES_PRUNED
  }

  private PadStock stock(String state) {
    return new PadStock(
        ClientFolder.open(model), folder.resolve(state), Progress.SILENT, notices::add);
  }

  private Classifier open(String state) {
    return Classifier.builder(model)
        .stateFolder(folder.resolve(state))
        .pads(PadUse.STOCK_ONLY)
        .notices(notices::add)
        .backend((graph, input) -> {
          if (graph.equals("layer1")) {
            masks.add(Arrays.toString(input.ints()));
          }
          return Servers.graphs(model).run(graph, input);
        })
        .open();
  }

  /** How many queries, of at most {@code most}, found a pad. */
  private int spend(Classifier classifier, int most) {
    int before = masks.size();
    try {
      for (int i = 0; i < most; i++) {
        classifier.classify(Fixtures.TROUSER);
      }
    } catch (PadStockException e) {
      assertThat(e).hasMessageContaining("too few pads");
    }
    assertThat(masks).doesNotHaveDuplicates();
    return masks.size() - before;
  }

  private int spend(String state, int most) {
    try (Classifier classifier = open(state)) {
      return spend(classifier, most);
    }
  }

  private static List<Path> tree(Path root) throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths.map(root::relativize).toList();
    }
  }

  /** Keeps times and permissions, and the inode of each file that is already there. */
  private void copy(String from, String to) throws IOException {
    for (Path name : tree(folder.resolve(from))) {
      Path source = folder.resolve(from).resolve(name);
      Path target = folder.resolve(to).resolve(name);
      if (!Files.exists(target)) {
        Files.copy(source, target, COPY_ATTRIBUTES);
      } else if (Files.isRegularFile(source)) {
        Files.setLastModifiedTime(
            Files.write(target, Files.readAllBytes(source)), Files.getLastModifiedTime(source));
      }
    }
  }

  private void restore(Restore how) throws IOException {
    Path state = folder.resolve("state");
    for (Path name : tree(state).reversed()) {
      boolean later = !Files.exists(folder.resolve("backup").resolve(name));
      boolean deleted =
          switch (how) {
            case REPLACED, RENAMED -> true;
            case OVERWRITTEN -> false;
            case OVERWRITTEN_AND_PRUNED -> later;
            case ONLY_FILES_PRUNED -> later && Files.isRegularFile(state.resolve(name));
          };
      if (deleted) {
        Files.delete(state.resolve(name));
      }
    }
    if (how == Restore.RENAMED) {
      Files.move(folder.resolve("backup"), state);
    } else {
      copy("backup", "state");
    }
  }

  private Path exported() {
    Path file = folder.resolve(UUID.randomUUID() + ".pads");
    stock("trusted").export(2, file, stock("state").device());
    return file;
  }

  @Test
  void aCopyIsDiscardedWithOneNoticeAndTheOriginalIsWhole() throws IOException {
    stock("state").make(2);
    stock("state").make(3);
    copy("state", "copy");
    assertThat(spend("copy", 9)).isZero();
    assertThat(notices).singleElement().asString().contains("copied", "discarded");
    assertThat(stock("copy").folder()).isEmptyDirectory();
    Files.createSymbolicLink(folder.resolve("alias"), folder.resolve("state"));
    assertThat(spend("alias", 2) + spend("state", 9)).isEqualTo(5);
    assertThat(notices).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void hardLinksAreACopyToo(boolean putBack) throws IOException {
    stock("state").make(300);
    for (Path name : tree(folder.resolve("state"))) {
      Path source = folder.resolve("state").resolve(name);
      Path target = folder.resolve("backup").resolve(name);
      if (Files.isDirectory(source)) {
        Files.copy(source, target, COPY_ATTRIBUTES);
      } else {
        Files.createLink(target, source);
      }
    }
    assertThat(spend("state", 1)).isOne();
    if (putBack) {
      restore(Restore.RENAMED);
    }
    assertThat(spend(putBack ? "state" : "backup", 9)).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void aRestoreOverTheSamePathIsDiscarded(Restore how) throws IOException {
    stock("state").make(5);
    assertThat(spend("state", 1)).isOne();
    copy("state", "backup");
    assertThat(spend("state", 2)).isEqualTo(2);
    restore(how);
    assertThat(spend("state", 9)).isZero();
    assertThat(notices).singleElement().asString().contains("restored");
  }

  @ParameterizedTest
  @EnumSource
  void aRestoreBeneathAnOpenClassifierIsNoticed(Restore how) throws IOException {
    stock("state").make(5);
    try (Classifier running = open("state")) {
      assertThat(spend(running, 1)).isOne();
      copy("state", "backup");
      assertThat(spend("state", 2)).isEqualTo(2);
      restore(how);
      assertThat(spend(running, 9)).isZero();
    }
    assertThat(notices).singleElement().asString().contains("restored");
  }

  @ParameterizedTest
  @EnumSource
  void aKeyThatComesBackWithoutItsReceiptsOpensNothing(Restore how) throws IOException {
    Path file = exported();
    String name = stock("state").device();
    String maker = stock("trusted").device();
    copy("state", "backup");
    copy("state", "copy");
    stock("state").importFrom(file, maker);
    assertThat(spend("state", 9)).isEqualTo(2);
    assertThat(stock("state").device()).isEqualTo(name);
    restore(how);
    for (String state : List.of("state", "copy")) {
      assertThatThrownBy(() -> stock(state).importFrom(file, maker))
          .hasMessageContaining("another device");
    }
    assertThat(stock("state").importFrom(exported(), maker).count()).isEqualTo(2);
    assertThat(notices).hasSize(2).allMatch(notice -> notice.contains("new name"));
  }

  private void copyFirstRelease(String state) throws IOException {
    model = PAD;
    Fixtures.copy(Fixtures.of("state"), folder.resolve(state));
    Files.setPosixFilePermissions(
        folder.resolve(state).resolve("pads"), PosixFilePermissions.fromString("rwx------"));
  }

  @Test
  void theFirstReleasesStockIsBoundWhenAnyModelFirstOpensIt() throws IOException {
    copyFirstRelease("state");
    PadStock.open(Fixtures.TINY, folder.resolve("state"), Progress.SILENT);
    copy("state", "copy");
    assertThat(spend("copy", 9)).isZero();
    assertThat(stock("copy").device()).isNotEqualTo(stock("state").device());
    assertThat(spend("state", 9)).isEqualTo(2);
  }

  @Test
  void aBlockIsAdoptedOnlyOnce() throws IOException {
    copyFirstRelease("state");
    copy("state", "backup");
    assertThat(spend("state", 9)).isEqualTo(2);
    restore(Restore.OVERWRITTEN);
    assertThat(spend("state", 9)).isZero();
  }
}
