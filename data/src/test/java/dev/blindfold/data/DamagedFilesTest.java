package dev.blindfold.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.management.ThreadMXBean;
import dev.blindfold.core.BadInputException;
import dev.blindfold.core.image.Image;
import dev.blindfold.core.image.ImageFiles;
import dev.blindfold.testkit.Mutations;
import dev.blindfold.testkit.TestBudget;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever is wrong with a file, it is read or refused in one line. */
class DamagedFilesTest {
  private static final Path FORMS = Path.of("../core/src/test/resources/pillow");
  private static final int TRIES = TestBudget.FUZZ_ITERATIONS;

  @TempDir Path folder;

  @Test
  void fuzzedImages() {
    Random random = new Random(31);
    for (Path form : ImageFiles.under(FORMS)) {
      byte[] whole = ImageFiles.read(form);
      for (int i = 0; i < TRIES / 5; i++) {
        byte[] damaged = Mutations.ofBytes(whole, random);
        Mutations.assertClear(catchThrowable(() -> Image.decode(damaged)), form + " " + i);
      }
    }
  }

  private static byte[] npy(String shape, byte[] elements) {
    byte[] header =
        ("{'descr': '|u1', 'fortran_order': False, 'shape': (" + shape + "), }\n").getBytes(UTF_8);
    return ByteBuffer.allocate(10 + header.length + elements.length)
        .put((byte) 0x93)
        .put("NUMPY\1\0".getBytes(UTF_8))
        .put((byte) header.length)
        .put((byte) 0)
        .put(header)
        .put(elements)
        .array();
  }

  private static byte[] npz(byte[] images) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(file)) {
      zip.putNextEntry(new ZipEntry("x_train.npy"));
      zip.write(images);
      zip.putNextEntry(new ZipEntry("y_train.npy"));
      zip.write(npy("2,", new byte[] {0, 1}));
    }
    return file.toByteArray();
  }

  /** The header may claim more than follows it. */
  private static byte[] tar(String name, byte type, long size) {
    byte[] file = new byte[5120];
    TarArchiveEntry entry = new TarArchiveEntry(name, type, true);
    entry.setSize(size);
    entry.writeEntryHeader(file);
    return file;
  }

  private static byte[] idx(int... header) {
    ByteBuffer file = ByteBuffer.allocate(4 * header.length);
    Arrays.stream(header).forEach(file::putInt);
    return file.array();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x-images-idx3-ubyte",
        "data.npz",
        "inner.npz",
        "data.tar",
        "train_32x32.mat",
        "test_32x32.mat",
        "data.csv"
      })
  void fuzzedData(String name) throws IOException {
    Files.write(folder.resolve("x-labels-idx1-ubyte"), idx(0x801, 4, 0x01000100));
    byte[] whole =
        switch (name) {
          case "x-images-idx3-ubyte" -> idx(0x803, 4, 2, 2, 1, 2, 3, 4);
          case "data.npz" -> npz(npy("2, 2, 2", new byte[8]));
          case "inner.npz" -> npy("2, 2, 2", new byte[8]);
          case "data.tar" -> tar("test_batch.bin", (byte) '0', 3073);
          case "data.csv" ->
              "Title\n\nsize;\"weight\";label\n1,5;2;cat\n3;4e2;dog\n5;6;cat\n".getBytes(UTF_8);
          default -> Files.readAllBytes(Path.of("src/test/resources/svhn", name));
        };
    Random random = new Random(32);
    for (int i = 0; i < 3 * TRIES; i++) {
      byte[] bytes = i == 0 ? whole : Mutations.ofBytes(whole, random);
      Path file = Files.write(folder.resolve(name), name.startsWith("inner") ? npz(bytes) : bytes);
      Throwable failure = catchThrowable(() -> Dataset.read(file).sha256());
      assertThat(i > 0 || failure == null).as("the whole file is read: %s", failure).isTrue();
      Mutations.assertClear(failure, i);
    }
  }

  @Test
  void anArchiveEntryReachesNothingOutside() throws IOException {
    Path archive =
        Files.write(
            Files.createDirectory(folder.resolve("inner")).resolve("data.tar"),
            tar("../test_batch.bin", (byte) '0', 3073));
    assertThat(Dataset.read(archive).test()).hasSize(1);
    assertThat(folder.toFile().list()).containsExactly("inner");
    Files.write(folder.resolve("test_batch.bin"), new byte[3073]);
    TarArchiveEntry link = new TarArchiveEntry("test_batch.bin", (byte) '2');
    link.setLinkName("../test_batch.bin");
    byte[] linked = new byte[2048];
    link.writeEntryHeader(linked);
    assertThatThrownBy(() -> Dataset.read(Files.write(archive, linked)))
        .isInstanceOf(BadInputException.class);
  }

  @Test
  void headersThatClaimGigabytesAreRefusedUnread() throws IOException {
    Files.write(folder.resolve("x-labels-idx1-ubyte"), idx(0x801, 4, 0));
    byte[] mat = Files.readAllBytes(Path.of("src/test/resources/svhn/train_32x32.mat"));
    ByteBuffer.wrap(mat).putInt(132, -16);
    Map<String, byte[]> data =
        Map.of(
            "x-images-idx3-ubyte",
            idx(0x803, 4, 40_000, 40_000),
            "data.npz",
            npz(npy("2, 30000, 30000", new byte[8])),
            "data.mat",
            mat,
            "entry.tar",
            tar("train.bin", (byte) '0', 3074L << 21),
            "name.tar",
            tar("././@LongLink", (byte) 'L', 4L << 30));
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    for (Map.Entry<String, byte[]> entry : data.entrySet()) {
      Path file = Files.write(folder.resolve(entry.getKey()), entry.getValue());
      long before = threads.getCurrentThreadAllocatedBytes();
      Throwable failure = catchThrowable(() -> Dataset.read(file));
      assertThat(threads.getCurrentThreadAllocatedBytes() - before)
          .as(entry.getKey())
          .isLessThan(64 << 20);
      assertThat(failure)
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining(entry.getKey());
      Mutations.assertClear(failure, entry.getKey());
    }
  }
}
