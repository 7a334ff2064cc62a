package dev.blindfold.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.blindfold.core.BadInputException;
import dev.blindfold.core.image.Image;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatasetTest {
  private static final byte[] IMAGES =
      ByteBuffer.allocate(28)
          .putInt(0x803)
          .putInt(2)
          .putInt(2)
          .putInt(3)
          .put(new byte[] {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
          .array();
  private static final byte[] LABELS =
      ByteBuffer.allocate(10).putInt(0x801).putInt(2).put(new byte[] {2, 0}).array();

  @TempDir Path folder;

  private void write(String name, byte[] content) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    try (OutputStream out =
        name.endsWith(".gz")
            ? new GZIPOutputStream(Files.newOutputStream(file))
            : Files.newOutputStream(file)) {
      out.write(content);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-idx%d-ubyte", "-idx%d-ubyte.gz", ".idx%d-ubyte"})
  void idxIsReadPlainOrGzipped(String ending) throws IOException {
    for (String part : List.of("train", "t10k")) {
      write(part + "-images" + String.format(Locale.ROOT, ending, 3), IMAGES);
      write(part + "-labels" + String.format(Locale.ROOT, ending, 1), LABELS);
    }
    Dataset data = Dataset.read(folder);
    assertThat(data.classes()).containsExactly("0", "2");
    assertThat(data.test()).extracting(Example::label).containsExactly(1, 0);
    assertThat(data.train().get(1).image().pixels()).containsExactly(7, 8, 9, 10, 11, 12);
    assertThat(data.train().get(1).image().width()).isEqualTo(3);
  }

  @Test
  void classNamesMayComeFromWindows() throws IOException {
    write("train-images-idx3-ubyte", IMAGES);
    write("train-labels-idx1-ubyte", LABELS);
    write("classes.txt", "\uFEFFcat \r\ndog\r\n\r\nant\r\n".getBytes(UTF_8));
    assertThat(Dataset.read(folder).classes()).containsExactly("cat", "dog", "ant");
  }

  @Test
  void aNameGivenTwiceIsRefusedByLine() throws IOException {
    write("train-images-idx3-ubyte", IMAGES);
    write("train-labels-idx1-ubyte", LABELS);
    write("classes.txt", "crane\n\ndog\n crane\n".getBytes(UTF_8));
    assertThatThrownBy(() -> Dataset.read(folder))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("classes.txt", "crane", "lines 1 and 4");
  }

  @Test
  void everyCutAndEveryDamagedHeaderIsRefusedByName() throws IOException {
    write("train-labels-idx1-ubyte", LABELS);
    for (int length = 0; length < IMAGES.length + 16; length++) {
      byte[] damaged = Arrays.copyOf(IMAGES, Math.min(length, IMAGES.length));
      if (length >= IMAGES.length) {
        damaged[length - IMAGES.length] = 0x7f;
      }
      write("train-images-idx3-ubyte", damaged);
      assertThatThrownBy(() -> Dataset.read(folder))
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining("train-images");
    }
  }

  private static byte[] cifarRecord(int... labels) {
    byte[] record = new byte[labels.length + 3072];
    for (int i = 0; i < labels.length; i++) {
      record[i] = (byte) labels[i];
    }
    record[labels.length + 1024] = 99;
    return record;
  }

  @Test
  void cifarIsTheSameAsAFolderAndAsAnArchive() throws IOException {
    Map<String, byte[]> files =
        Map.of(
            "data_batch_1.bin",
            cifarRecord(1),
            "data_batch_2.bin",
            cifarRecord(0),
            "test_batch.bin",
            cifarRecord(1),
            "batches.meta.txt",
            "cat\ndog\n\n".getBytes(UTF_8));
    Path archive = folder.resolve("cifar.tar.xz");
    try (TarArchiveOutputStream tar =
        new TarArchiveOutputStream(new XZCompressorOutputStream(Files.newOutputStream(archive)))) {
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        write("cifar-10-batches-bin/" + file.getKey(), file.getValue());
        TarArchiveEntry entry = new TarArchiveEntry("cifar-10-batches-bin/" + file.getKey());
        entry.setSize(file.getValue().length);
        tar.putArchiveEntry(entry);
        tar.write(file.getValue());
        tar.closeArchiveEntry();
      }
    }
    Dataset data = Dataset.read(archive);
    assertThat(data.classes()).containsExactly("cat", "dog");
    assertThat(data.train()).extracting(Example::label).containsExactly(1, 0);
    assertThat(data.test().get(0).image().pixels()[1024]).isEqualTo((byte) 99);
    assertThat(Dataset.read(folder).sha256()).isEqualTo(data.sha256());

    Files.write(
        archive, Arrays.copyOf(Files.readAllBytes(archive), (int) Files.size(archive) - 40));
    assertThatThrownBy(() -> Dataset.read(archive)).hasMessageContaining("truncated");
    write("cifar-10-batches-bin/test_batch.bin", new byte[3000]);
    assertThatThrownBy(() -> Dataset.read(folder))
        .hasMessageContainingAll("test_batch.bin", "truncated");
  }

  @Test
  void cifar100UsesTheFineLabel() throws IOException {
    write("train.bin", cifarRecord(3, 42));
    assertThat(Dataset.read(folder).classes()).containsExactly("42");
  }

  @Test
  void classFoldersSkipStrayFilesAndMatchAcrossParts() throws IOException {
    byte[] png = new Image(1, 1, 1, new byte[1]).png();
    for (String name :
        List.of("Train/cat/a.PNG", "Train/dog/more/b.png", "val/dog/c.png", "test/dog/d.png")) {
      write(name, png);
    }
    for (String name :
        List.of(
            "Train/cat/._a.png",
            "Train/cat/Thumbs.db",
            "Train/.ipynb_checkpoints/x.png",
            "README.txt")) {
      write(name, new byte[1]);
    }
    Dataset data = Dataset.read(folder);
    assertThat(data.classes()).containsExactly("cat", "dog");
    assertThat(data.train()).extracting(Example::label).containsExactly(0, 1);
    assertThat(data.validation()).extracting(Example::label).containsExactly(1);
    assertThat(data.test()).extracting(Example::label).containsExactly(1);
  }

  @Test
  void classesMatchHoweverTheyAreSpeltAndWrapped() throws IOException {
    for (String name :
        List.of("train/Cafe\u0301/a.png", "train/\u732b/b.png", "test/caf\u00e9/c.png")) {
      write("unpacked/" + name, new Image(1, 1, 1, new byte[1]).png());
    }
    Dataset data = Dataset.read(folder);
    assertThat(data.classes()).containsExactly("Caf\u00e9", "\u732b");
    assertThat(Partition.forScoring(data, List.of("dog", "\u732b", "CAF\u00c9"), List.of()).test())
        .extracting(Example::label)
        .containsExactly(2);
  }

  @Test
  void unknownDataIsToldTheFormats() {
    assertThatThrownBy(() -> Dataset.read(folder))
        .hasMessageContainingAll("IDX", "CIFAR", "each class");
  }
}
