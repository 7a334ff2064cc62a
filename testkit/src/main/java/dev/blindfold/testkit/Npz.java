package dev.blindfold.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes NumPy's archives. */
public final class Npz {
  private Npz() {}

  /** An .npy file of a type such as {@code <f4}. */
  public static byte[] array(String type, byte[] elements, int... shape) {
    byte[] header =
        Arrays.stream(shape)
            .mapToObj(size -> size + ",")
            .collect(
                Collectors.joining(
                    " ", "{'descr': '" + type + "', 'fortran_order': False, 'shape': (", "), }\n"))
            .getBytes(UTF_8);
    return ByteBuffer.allocate(10 + header.length + elements.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(new byte[] {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0})
        .putShort((short) header.length)
        .put(header)
        .put(elements)
        .array();
  }

  public static Path write(Path file, Map<String, byte[]> arrays) throws IOException {
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      for (Map.Entry<String, byte[]> array : arrays.entrySet()) {
        zip.putNextEntry(new ZipEntry(array.getKey() + ".npy"));
        zip.write(array.getValue());
      }
    }
    return file;
  }
}
