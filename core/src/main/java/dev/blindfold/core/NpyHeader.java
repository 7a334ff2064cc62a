package dev.blindfold.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The header of an array in NumPy's .npy format. */
public record NpyHeader(ElementType type, int[] shape, boolean fortranOrder) {
  private static final byte[] MAGIC = {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y'};
  private static final int MAX_HEADER = 10_000;
  private static final Pattern TYPE =
      Pattern.compile("'descr':\\s*'([<>|])([biuf](?=[1248]')|[US])([1-9]\\d{0,3})'");
  private static final Pattern SHAPE =
      Pattern.compile("'shape':\\s*\\(((?:\\d{1,9}L?,?\\s*){1,4})\\)");

  /** Leaves {@code in} at the first element. */
  public static NpyHeader read(DataInputStream in) throws IOException {
    if (!Arrays.equals(in.readNBytes(MAGIC.length), MAGIC)) {
      throw new IOException("it is not a NumPy array");
    }
    int major = in.readUnsignedShort() >> 8;
    int length =
        major == 1
            ? Short.toUnsignedInt(Short.reverseBytes(in.readShort()))
            : Integer.reverseBytes(in.readInt());
    if (length < 0 || length > MAX_HEADER) {
      throw new IOException("its header is too long");
    }
    String header = new String(in.readNBytes(length), UTF_8);
    Matcher type = TYPE.matcher(header);
    Matcher shape = SHAPE.matcher(header);
    if (!type.find() || !shape.find()) {
      throw new IOException(
          "it is not an array of plain numbers of a usable shape"
              + (header.contains("'|O") ? "; save it with .astype(float) or .astype(str)" : ""));
    }
    return new NpyHeader(
        new ElementType(
            type.group(2).charAt(0),
            Integer.parseInt(type.group(3)) * (type.group(2).equals("U") ? Integer.BYTES : 1),
            type.group(1).equals(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN),
        Pattern.compile("\\d+")
            .matcher(shape.group(1))
            .results()
            .mapToInt(size -> Integer.parseInt(size.group()))
            .toArray(),
        !header.matches("(?s).*'fortran_order':\\s*False.*"));
  }

  /** Returns the row-major index of the element that the file stores at {@code storedIndex}. */
  public int toRowMajorIndex(int storedIndex) {
    if (!fortranOrder) {
      return storedIndex;
    }
    int index = 0;
    int remainder = storedIndex;
    for (int length : shape) {
      index = index * length + remainder % length;
      remainder /= length;
    }
    return index;
  }
}
