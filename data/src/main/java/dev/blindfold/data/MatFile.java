package dev.blindfold.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.core.ElementType;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.InflaterInputStream;
import org.apache.commons.io.input.BoundedInputStream;

/** The numeric arrays in a MATLAB file of level 5, read as a stream. */
final class MatFile {
  private static final int HEADER = 128;
  private static final int MATRIX = 14;
  private static final int COMPRESSED = 15;
  private static final int MAX_FIELD = 256;

  /** The kind and size of each of the format's numeric types. */
  private static final Map<Integer, String> TYPES =
      Map.of(
          1, "i1", 2, "u1", 3, "i2", 4, "u2", 5, "i4", 6, "u4", 7, "f4", 9, "f8", 12, "i8", 13,
          "u8");

  /** Must read all of the array's elements, which are in column-major order. */
  interface Visitor {
    void visit(NumericArray array) throws IOException;
  }

  private record Element(int type, long size, DataInputStream data) {}

  private final ByteOrder order;
  private final Map<String, Visitor> wanted;

  private MatFile(ByteOrder order, Map<String, Visitor> wanted) {
    this.order = order;
    this.wanted = wanted;
  }

  /** Hands each array with one of these names to its visitor. */
  static void read(Path file, Map<String, Visitor> wanted) throws IOException {
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(Files.newInputStream(file), 1 << 16))) {
      ByteBuffer header = ByteBuffer.wrap(Arrays.copyOf(in.readNBytes(HEADER), HEADER));
      header.order(header.get(126) == 'I' ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
      if (header.getShort(126) != ('M' << 8 | 'I') || header.getShort(124) != 0x100) {
        throw new IOException(
            "it is not a MATLAB file of version 5 to 7; one of 7.3 must be saved again with -v7");
      }
      MatFile reader = new MatFile(header.order(), wanted);
      for (long left = Files.size(file) - HEADER; left > 0; ) {
        Element element = reader.element(in);
        left -= 8 + element.size;
        if (left < 0) {
          throw new EOFException();
        }
        InputStream body =
            BoundedInputStream.builder()
                .setInputStream(in)
                .setMaxCount(element.size)
                .setPropagateClose(false)
                .get();
        reader.variable(element.type, body);
        body.transferTo(OutputStream.nullOutputStream());
      }
    }
  }

  private void variable(int type, InputStream body) throws IOException {
    try (DataInputStream in =
        new DataInputStream(
            type == COMPRESSED
                ? new BufferedInputStream(new InflaterInputStream(body), 1 << 16)
                : body)) {
      if ((type == COMPRESSED ? element(in).type : type) != MATRIX) {
        throw new IOException("it is damaged");
      }
      field(in); // Its class and flags.
      IntBuffer dimensions = ByteBuffer.wrap(field(in)).order(order).asIntBuffer();
      Visitor visitor = wanted.get(new String(field(in), UTF_8));
      if (visitor != null) {
        visitor.visit(
            array(
                element(in),
                IntStream.range(0, dimensions.limit()).map(dimensions::get).toArray()));
        // Reading past the padding makes the decompressor check its checksum.
        if (in.readNBytes(8).length == 8) {
          throw new IOException("an array is complex, or damaged");
        }
      }
    }
  }

  private NumericArray array(Element values, int[] shape) throws IOException {
    String type = TYPES.get(values.type);
    if (type == null
        || Arrays.stream(shape).asDoubleStream().reduce(type.charAt(1) - '0', (a, b) -> a * b)
            != values.size
        || Arrays.stream(shape).anyMatch(size -> size < 1)) {
      throw new IOException("an array is not of plain numbers, or is damaged");
    }
    return new NumericArray(
        values.data, new ElementType(type.charAt(0), type.charAt(1) - '0', order), shape);
  }

  /** A short element's bytes. Each is padded to a multiple of eight. */
  private byte[] field(DataInputStream in) throws IOException {
    Element element = element(in);
    if (element.size > MAX_FIELD) {
      throw new IOException("it is damaged");
    }
    byte[] bytes = element.data.readNBytes((int) element.size);
    in.skipNBytes(element.data.equals(in) ? -element.size & 7 : 0);
    return bytes;
  }

  /** Up to four bytes may be packed into the tag itself. */
  private Element element(DataInputStream in) throws IOException {
    byte[] tag = new byte[8];
    in.readFully(tag);
    ByteBuffer words = ByteBuffer.wrap(tag).order(order);
    int first = words.getInt(0);
    return first >>> 16 == 0
        ? new Element(first, Integer.toUnsignedLong(words.getInt(4)), in)
        : new Element(
            first & 0xffff, first >>> 16, new DataInputStream(new ByteArrayInputStream(tag, 4, 4)));
  }
}
