package dev.blindfold.data;

import static java.nio.charset.StandardCharsets.UTF_32BE;
import static java.nio.charset.StandardCharsets.UTF_32LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.core.ElementType;
import dev.blindfold.core.NpyHeader;
import dev.blindfold.core.Shapes;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** An array in a file, with its header read and its elements still to come. */
record NumericArray(DataInputStream in, ElementType type, int[] shape) {
  private static final int MAX_LABEL = 99_999;

  static NumericArray ofNpy(InputStream stream) throws IOException {
    DataInputStream in = new DataInputStream(new BufferedInputStream(stream));
    NpyHeader header = NpyHeader.read(in);
    return new NumericArray(
        header.fortranOrder() ? transposeToRowMajor(in, header) : in,
        header.type(),
        header.shape());
  }

  /** A row's elements are spread over the whole array, so this reads all of it into memory. */
  private static DataInputStream transposeToRowMajor(DataInputStream in, NpyHeader header)
      throws IOException {
    int elementBytes = header.type().bytes();
    int byteCount = Shapes.size(Shapes.size(header.shape()), elementBytes);
    long limit = Runtime.getRuntime().maxMemory() / 4;
    if (byteCount > limit) {
      throw new IOException(
          "it has %d bytes in Fortran order, expected at most %d (a quarter of the heap); save"
                  .formatted(byteCount, limit)
              + " numpy.ascontiguousarray of it");
    }
    byte[] stored = in.readNBytes(byteCount);
    if (stored.length < byteCount || in.read() >= 0) {
      throw new IOException(
          "its length does not match its shape " + Arrays.toString(header.shape()));
    }
    byte[] rowMajor = new byte[byteCount];
    for (int index = 0; index < byteCount / elementBytes; index++) {
      System.arraycopy(
          stored,
          index * elementBytes,
          rowMajor,
          header.toRowMajorIndex(index) * elementBytes,
          elementBytes);
    }
    return new DataInputStream(new ByteArrayInputStream(rowMajor));
  }

  /** This array, unless it has another number of rows than there are labels. */
  NumericArray withRows(int count) throws IOException {
    if (shape[0] != count) {
      throw new IOException("it has " + shape[0] + " rows for " + count + " labels");
    }
    return this;
  }

  /** All of the elements, as class numbers. */
  int[] labels(Path source) throws IOException {
    ExampleSpool.requirePlausible(source, Shapes.size(shape), 1);
    int[] labels = new int[Shapes.size(shape)];
    for (int i = 0; i < labels.length; i++) {
      labels[i] = next(MAX_LABEL);
    }
    return labels;
  }

  /** The next elements, which must be whole numbers from 0 to 255. */
  byte[] pixels(int count) throws IOException {
    byte[] pixels = new byte[count];
    if (type.bytes() == 1 && type.kind() != 'i' && !type.isText()) {
      in.readFully(pixels);
      return pixels;
    }
    for (int i = 0; i < count; i++) {
      pixels[i] = (byte) next(255);
    }
    return pixels;
  }

  /** All of the elements, one to a row, as text. */
  List<String> cells(Path source) throws IOException {
    if (Shapes.size(shape) != shape[0]) {
      throw new IOException(
          "it has several values in each row, " + Arrays.toString(shape) + "; save one each");
    }
    ExampleSpool.requirePlausible(source, shape[0], type.bytes());
    List<String> cells = new ArrayList<>();
    for (int i = 0; i < shape[0]; i++) {
      ByteBuffer element = take(1);
      cells.add(type.isText() ? text(element) : Attribute.text(type.number(element)));
    }
    return cells;
  }

  /** The bytes of the next elements. */
  ByteBuffer take(int count) throws IOException {
    byte[] raw = new byte[Shapes.size(count, type.bytes())];
    in.readFully(raw);
    return ByteBuffer.wrap(raw).order(type.order());
  }

  /** The elements in what {@link #take} gave. */
  float[] floats(ByteBuffer elements) throws IOException {
    float[] values = new float[elements.remaining() / type.bytes()];
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) type.number(elements);
    }
    return values;
  }

  /** NumPy pads text with zeros. */
  private String text(ByteBuffer element) {
    Charset charset =
        type.kind() == 'S'
            ? UTF_8
            : type.order().equals(ByteOrder.BIG_ENDIAN) ? UTF_32BE : UTF_32LE;
    String text = charset.decode(element).toString().replace("\0", "").strip();
    return text.isEmpty() ? Attribute.UNKNOWN : text;
  }

  private int next(int most) throws IOException {
    double value = type.number(take(1));
    if (!(value >= 0 && value <= most && value == Math.rint(value))) {
      throw new IOException(
          "it holds " + value + " where a whole number from 0 to " + most + " belongs");
    }
    return (int) value;
  }
}
