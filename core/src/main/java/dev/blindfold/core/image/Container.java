package dev.blindfold.core.image;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.IntStream;

/**
 * What an image file says around its pixels. Damage here never costs a picture whose pixels are
 * sound.
 *
 * @param bare the file without its colour profile, which Pillow ignores and Java's decoders would
 *     apply
 * @param orientation from EXIF, 1 to 8; 1 is upright
 * @param inks whether it is a JPEG of four components
 * @param ycck whether Adobe's marker says that the first three of those are YCbCr
 */
record Container(byte[] bare, int orientation, boolean inks, boolean ycck) {
  private static final int ORIENTATION = 0x112;

  static Container of(byte[] file) {
    try {
      if (has(file, 0, "\u00ff\u00d8")) {
        return jpeg(file);
      }
      if (has(file, 1, "PNG")) {
        return new Container(file, png(file), false, false);
      }
      return has(file, 8, "WEBP")
          ? webp(file)
          : new Container(file, orientation(file, 0), false, false);
    } catch (IndexOutOfBoundsException e) {
      return new Container(file, 1, false, false);
    }
  }

  /** Whether the file has these Latin-1 characters at a position. */
  static boolean has(byte[] file, int at, String text) {
    return at <= file.length - text.length()
        && IntStream.range(0, text.length()).allMatch(i -> file[at + i] == (byte) text.charAt(i));
  }

  private static Container jpeg(byte[] file) {
    ByteBuffer in = ByteBuffer.wrap(file);
    byte[] bare = file;
    int orientation = 0;
    boolean copied = false;
    boolean inks = false;
    boolean ycck = false;
    for (int at = 2; file[at] == (byte) 0xff && file[at + 1] != (byte) 0xda; ) {
      int marker = file[at + 1] & 0xff;
      if (marker == 0xe1 && orientation == 0 && has(file, at + 4, "Exif\0")) {
        orientation = orientation(file, at + 10);
      } else if (marker == 0xe2 && has(file, at + 4, "ICC_PROFILE")) {
        bare = copied ? bare : file.clone();
        copied = true;
        bare[at + 1] = (byte) 0xeb; // An application marker that decoders skip.
      } else if (marker == 0xee && has(file, at + 4, "Adobe")) {
        ycck = file[at + 15] == 2;
      } else if (marker >= 0xc0 && marker <= 0xc2) {
        inks = file[at + 9] == 4;
      }
      at += marker == 0xff ? 1 : 2 + in.getChar(at + 2);
    }
    return new Container(bare, Math.max(1, orientation), inks, ycck);
  }

  private static int png(byte[] file) {
    ByteBuffer in = ByteBuffer.wrap(file);
    for (long at = 8; at < file.length; at += 12 + Integer.toUnsignedLong(in.getInt((int) at))) {
      if (has(file, (int) at + 4, "eXIf")) {
        return orientation(file, (int) at + 8);
      }
    }
    return 1;
  }

  /** Its header gives its length, of which the last byte may be padding. */
  static boolean isCutOffWebp(byte[] file) {
    return has(file, 8, "WEBP")
        && Integer.toUnsignedLong(Integer.reverseBytes(ByteBuffer.wrap(file).getInt(4))) + 7
            > file.length;
  }

  private static Container webp(byte[] file) {
    ByteBuffer in = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
    byte[] bare = file;
    if (has(file, 12, "VP8X")) {
      bare = file.clone();
      bare[20] &= ~0x20; // The flag that announces a profile.
    }
    for (long at = 12;
        at + 8 < file.length;
        at += 8 + ((Integer.toUnsignedLong(in.getInt((int) at + 4)) + 1) & ~1L)) {
      if (has(file, (int) at, "EXIF")) {
        return new Container(bare, orientation(file, (int) at + 8), false, false);
      }
    }
    return new Container(bare, 1, false, false);
  }

  /** Looks in the first directory of the TIFF structure at {@code start}. */
  private static int orientation(byte[] file, int start) {
    int from = has(file, start, "Exif") ? start + 6 : start;
    if (!has(file, from, "II*\0") && !has(file, from, "MM\0*")) {
      return 1;
    }
    ByteBuffer tiff =
        ByteBuffer.wrap(file)
            .position(from)
            .slice()
            .order(file[from] == 'I' ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
    try {
      int directory = tiff.getInt(4);
      for (int i = 0; i < tiff.getChar(directory); i++) {
        int entry = directory + 2 + 12 * i;
        if (tiff.getChar(entry) == ORIENTATION) {
          int value =
              tiff.getChar(entry + 2) == 4 ? tiff.getInt(entry + 8) : tiff.getChar(entry + 8);
          return value >= 1 && value <= 8 ? value : 1;
        }
      }
    } catch (IndexOutOfBoundsException e) {
      return 1;
    }
    return 1;
  }
}
